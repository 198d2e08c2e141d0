// The files that prove would run, in its order and under its names for them.
#pragma once

#include "standin/prove/options.hpp"
#include "standin/prove/state.hpp"

namespace assay::prove {

std::vector<std::string> select_tests(const ProveOptions& options, const State& state);

}  // namespace assay::prove
