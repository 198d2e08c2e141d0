// A suite's JSON: its cases, and the options that govern them.
#pragma once

#include "formats/board/case_lists.hpp"

namespace assay::board {

// Adds a test for each case. A suite that cannot be read is one test that fails. `marks` come from
// outside it.
void add_suite(Test file, CaseMarks marks, std::vector<Test>& tests, const Warn& warn);

}  // namespace assay::board
