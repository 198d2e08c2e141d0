// `assay prove`: a stand-in for Perl's prove, on assay's parser and dispatcher.
#pragma once

#include "standin/prove/options.hpp"

namespace assay::prove {

// Returns the exit code.
int run(const ProveOptions& options);

}  // namespace assay::prove
