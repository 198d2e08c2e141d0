// References and known-bug files whose test is gone.
#pragma once

#include "suite/discover.hpp"

namespace assay {

// Absolute paths, sorted. Of the selection, only the paths and the variants count.
std::vector<std::string> find_orphans(const Project& project, const Selection& selection);

}  // namespace assay
