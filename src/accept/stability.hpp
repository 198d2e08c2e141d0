// Compares two runs of a test before its output is recorded: output that changes by itself would
// make a reference that never matches.
#pragma once

#include "model/verdict.hpp"
#include "report/page.hpp"

namespace assay {

// The reason to refuse the first run's output; empty if the second printed the same. It shows the
// difference.
std::string instability(const Result& first, const Verdict& second, Page& page);

}  // namespace assay
