// An installed kselftest folder, read and run as its run_kselftest.sh would.
#pragma once

#include "formats/build_folder.hpp"

namespace assay::ktap {

inline constexpr std::string_view kselftest_list = "kselftest-list.txt";

// Throws Error, with the line.
std::unique_ptr<BuildFolder> open_kselftests(const std::string& folder);

// Throws Error if the test cannot start.
Command kselftest_command(const Test& test, const Attempt& attempt);

Verdict run_kselftest(const Test& given, const Attempt& attempt);

}  // namespace assay::ktap
