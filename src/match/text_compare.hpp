// Compares two texts line by line. It streams, so size does not matter.
#pragma once

#include "match/matcher.hpp"

namespace assay {

// Lines of unchanged text around a change in a diff.
inline constexpr std::size_t context_lines = 3;

Comparison compare_text(const Content& expected, const Content& actual, const MatchRules& rules);

}  // namespace assay
