// A test's own program, be it a case's or any other's: for a debugger, a tracer or the user's
// shell.
#pragma once

#include "formats/format.hpp"

namespace assay {

// See Format::start_program().
void start_program_of(const Test& test, const Attempt& attempt);

// A line for a shell that runs the test without assay; empty if there is none. The test's {tmp} is
// then `scratch`.
std::string line_to_repeat(const Test& test, Attempt attempt, const std::string& scratch);

}  // namespace assay
