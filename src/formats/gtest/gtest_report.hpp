// Reads what a GoogleTest program writes: its list, its XML report, and its output.
#pragma once

#include "cases/framework.hpp"

namespace assay::gtest {

// Throws Error if it is no whole list.
std::vector<ListedCase> read_list(std::string xml);

// These are those of Framework.
CaseReport read_report(std::string xml, std::string_view output);
std::optional<Marker> marker_in(std::string_view line);
std::string without_chatter(std::string_view output, std::span<const Assertion> shown);
// Assertions outside any case come in records without a name, whose reason names their suite.
std::vector<CaseRecord> failures_in(std::string_view output);

}  // namespace assay::gtest
