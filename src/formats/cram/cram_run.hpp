// Runs a transcript's commands in one shell, in an empty folder, and judges what they print.
#pragma once

#include "formats/format.hpp"

namespace assay::cram {

// The transcript itself. Its rewritten form must equal it byte for byte.
Expectation expectation_of(const Test& test);

Verdict run_transcript(const Test& test, const Attempt& attempt);

}  // namespace assay::cram
