// Steps through the last run's differences, and asks what to do with each.
#pragma once

#include "report/page.hpp"
#include "workflow/last_run.hpp"

namespace assay {

// False if something that the user chose was refused.
bool review(const LastRun& run, Page& page);

}  // namespace assay
