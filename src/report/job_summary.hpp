// The Markdown that GitHub Actions shows on a job's page.
#pragma once

#include "model/history.hpp"

namespace assay {

// Adds the totals and the failures to the step's file. What goes wrong is only a warning, since
// nobody asked for this report.
void append_job_summary(const std::string& path, const RunResults& run);

}  // namespace assay
