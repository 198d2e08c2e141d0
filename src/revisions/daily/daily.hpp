// `assay daily`: tests a clean copy of the sources, and mails the result.
#pragma once

#include "suite/project.hpp"

namespace assay::daily {

// Returns the exit code. A dry run prints the mail, and leaves the daily history as it was.
int run(const Project& project, const std::string& state_folder, bool dry_run);

}  // namespace assay::daily
