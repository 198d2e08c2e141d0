// The tests that guests run as they boot: KUnit's suites. Their container is the kernel's file.
#pragma once

#include "suite/discover.hpp"

namespace assay {

// As discover(), and then the suites of each kernel that is named, or that those tests run on. It
// boots the guests, which stay up for the run.
std::vector<Test> discover_with_boots(const Project& project, const Selection& selection);

}  // namespace assay
