// `assay prove`: a stand-in for Perl's prove, on assay's parser and dispatcher.
#pragma once

#include "workflow/prove/options.hpp"

namespace assay::prove {

// Returns the exit code.
int run(const Options& options);

}  // namespace assay::prove
