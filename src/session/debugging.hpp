// `assay debug`: puts gdb in the place of a test's program, with all that the test would get.
#pragma once

#include "model/test.hpp"

namespace assay {

// `debugger` is gdb, or a program that takes gdb's arguments. Returns its exit code.
int debug_test(const Test& test, const Texts& debugger, const std::string& state_folder);

}  // namespace assay
