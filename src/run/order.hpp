// In which order tests start.
#pragma once

#include "model/history.hpp"

namespace assay {

// Those that failed last time, so that bad news comes early; then new tests; then the longest, so
// that the run does not end with one core busy. Short tests keep their order.
std::vector<std::size_t> order_by_past(std::span<const Past> pasts);

// Gives the tests of build folders the order that their harness asks for: by priority. Those
// that take turns, as all do with one job, stay as listed, and so do a program's cases.
void heed_harnesses(std::span<const Test> tests, std::size_t jobs, std::vector<std::size_t>& order);

// The same for a seed on every machine.
std::vector<std::size_t> shuffled_order(std::size_t count, std::uint64_t seed);

}  // namespace assay
