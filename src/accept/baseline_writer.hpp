// `assay accept --baseline`: brings a baseline in line with the last run.
#pragma once

#include "accept/last_run.hpp"
#include "report/page.hpp"

namespace assay {

// The lines of tests that the run did not judge stay, and so do comments. False if some failure
// could not be recorded.
bool accept_into_baseline(const LastRun& run, const std::string& path, bool dry_run, Page& page);

}  // namespace assay
