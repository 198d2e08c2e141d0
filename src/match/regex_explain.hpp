// Shows where regex lines stopped matching, beside the lines that led there.
#pragma once

#include "match/matcher.hpp"
#include "match/regex_lines.hpp"

namespace assay {

Explanation explain_regex(const Sides& sides, const MatchRules& rules);

}  // namespace assay
