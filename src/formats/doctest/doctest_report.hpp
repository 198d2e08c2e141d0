// Reads what a doctest program writes: its list, its XML report, and its usual output.
#pragma once

#include "cases/framework.hpp"

namespace assay::doctest {

// Each case's suite is its tag. Throws Error if it is no whole list.
std::vector<ListedCase> read_list(std::string xml);

// These are those of Framework.
CaseReport read_report(std::string xml);
std::vector<CaseRecord> failures_in(std::string_view output);

}  // namespace assay::doctest
