// Brings a reference of regex lines up to date with an output.
#pragma once

#include "match/regex_lines.hpp"

namespace assay {

// The lines, without line ends, of a reference that matches the output. Patterns that still match
// stay, and other lines of output are written as plain text. Throws Error if both are very long.
std::vector<std::string> rewrite_patterns(const RegexLines& reference, const Content& output);

}  // namespace assay
