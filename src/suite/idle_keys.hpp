// Finds the settings that no test heeds. A `reference` for a TAP test looks like a check, and is
// none.
#pragma once

#include <span>

#include "model/test.hpp"

namespace assay {

// Flags are left out: they are meant for whichever tests they suit.
void warn_of_idle_keys(std::span<const Test> tests, const Warn& warn);

}  // namespace assay
