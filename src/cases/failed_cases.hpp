// Names the cases that failed in a program that ran whole, as one test.
#pragma once

#include "cases/framework.hpp"

namespace assay {

// It goes by the output that the verdict holds, and does nothing if that is no framework's.
void name_failed_cases(Verdict& verdict, const Test& test,
                       std::span<const Framework* const> frameworks);

}  // namespace assay
