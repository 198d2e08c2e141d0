// Finds the settings that no test heeds. A `reference` for a TAP test looks like a check, and is
// none.
#pragma once

#include <span>

#include "suite/candidate.hpp"

namespace assay {

// A warning for each. Flags are left out: they are meant for whichever tests they suit.
std::vector<std::string> idle_keys(std::span<const Candidate> files);

}  // namespace assay
