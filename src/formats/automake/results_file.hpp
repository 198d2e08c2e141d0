// The .trs file, in which a test driver leaves its results.
#pragma once

#include "model/verdict.hpp"

namespace assay::automake {

Verdict verdict_in_results(std::string_view text);

}  // namespace assay::automake
