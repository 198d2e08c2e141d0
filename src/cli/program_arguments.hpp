// The words after `--`, which are for the programs that are tested.
#pragma once

#include "model/settings.hpp"

namespace assay {

// Turns each into a flag `--arg`. Those that name tests stay paths, as `--` has always had it,
// unless a framework's program is named before it. It also gives a bare `--batch` its number.
void spell_out_case_flags(Texts& arguments);

}  // namespace assay
