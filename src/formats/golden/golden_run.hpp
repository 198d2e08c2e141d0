// Runs one golden test, and judges each of its outputs.
#pragma once

#include "formats/launch.hpp"

namespace assay::golden {

Command golden_command(const Test& test, const Attempt& attempt);

Verdict run_golden(const Test& test, const Attempt& attempt);

}  // namespace assay::golden
