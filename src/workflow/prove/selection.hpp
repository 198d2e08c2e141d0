// The files that prove would run, in its order and under its names for them.
#pragma once

#include "workflow/prove/options.hpp"
#include "workflow/prove/state.hpp"

namespace assay::prove {

std::vector<std::string> select_tests(const Options& options, const State& state);

}  // namespace assay::prove
