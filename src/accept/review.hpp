// Steps through the last run's differences, and asks what to do with each.
#pragma once

#include "accept/last_run.hpp"
#include "report/page.hpp"

namespace assay {

// False if something that the user chose was refused.
bool review(const LastRun& run, bool force, Page& page);

}  // namespace assay
