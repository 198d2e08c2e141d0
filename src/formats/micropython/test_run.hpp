// Runs and judges one MicroPython test, in the Unix port or on boards.
#pragma once

#include "formats/format.hpp"

namespace assay::micropython {

Verdict run_micropython_test(const Test& test, const Attempt& attempt);

}  // namespace assay::micropython
