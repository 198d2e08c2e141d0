// In which order tests start.
#pragma once

#include "model/history.hpp"

namespace assay {

// Those that failed last time, so that bad news comes early; then new tests; then the longest, so
// that the run does not end with one core busy. Short tests keep their order.
std::vector<std::size_t> order_by_past(std::span<const Past> pasts);

// The same for a seed on every machine.
std::vector<std::size_t> shuffled_order(std::size_t count, std::uint64_t seed);

}  // namespace assay
