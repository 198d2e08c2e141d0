// Turns a failed comparison of two texts into a diff that a person can read.
#pragma once

#include "match/text_compare.hpp"

namespace assay {

// Diffs up to 32 MiB and a million lines of each side, from the first difference on.
Explanation explain_text(const Sides& sides, const Comparison& comparison, const MatchRules& rules);

// Long lines lose all but the part where they start to differ.
DiffRow row_of(std::string_view expected, std::string_view actual);

}  // namespace assay
