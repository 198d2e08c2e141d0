// Reads what a Catch2 program writes: its lists, its XML report, and its usual output.
#pragma once

#include "cases/framework.hpp"

namespace assay::catch2 {

// These throw Error if it is no whole list. Version 3 lists in XML.
std::vector<ListedCase> read_list(std::string xml);
// Version 2 prints exact names only without tags, and tags only beside names that it has wrapped.
std::vector<ListedCase> read_old_lists(std::string_view names, std::string_view with_tags);

// These are those of Framework.
CaseReport read_report(std::string xml);
CaseRecord read_summary(std::string_view report);
std::vector<CaseRecord> failures_in(std::string_view output);

}  // namespace assay::catch2
