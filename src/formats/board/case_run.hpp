// Runs a test case: gets all of its boards at once, and starts its members together.
#pragma once

#include "formats/format.hpp"

namespace assay::board {

// A Recording's name is the number of its member, from 0.
Verdict run_case(const Test& test, const Attempt& attempt);

}  // namespace assay::board
