// Lines that are not equal, but alike under the rules for white space and numbers.
#pragma once

#include "match/line_diff.hpp"
#include "model/settings.hpp"

namespace assay {

// Each run of white space as one space, and none at the end.
std::string squeezed(std::string_view line);

bool alike(std::string_view expected, std::string_view actual, const MatchRules& rules);

// As diff_lines(), but lines that are alike count as unchanged.
std::vector<Edit> diff_unlike(LineSpan expected, LineSpan actual, const MatchRules& rules);

}  // namespace assay
