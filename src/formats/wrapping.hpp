// The key `wrap`: a tool such as valgrind, under which a test runs.
#pragma once

#include "formats/format.hpp"

namespace assay {

// Its words for a shell, with a space after each; empty if the test has none. Throws Error if the
// tool is missing, since an exit code for that could be the one that the test is expected to have.
std::string wrapper_text(const Test& test, const Attempt& attempt, const Command& command);

void wrap_command(const Test& test, const Attempt& attempt, Command& command);

}  // namespace assay
