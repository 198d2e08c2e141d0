// The .trs file, in which a test driver leaves its results.
#pragma once

#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay::automake {

Verdict verdict_in_results(std::string_view text);

// The lines in which a driver names what failed.
CheckDifference failures_in_log(const Content& log);

}  // namespace assay::automake
