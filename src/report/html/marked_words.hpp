// Which words of a changed line differ from the other side's.
#pragma once

#include "model/difference.hpp"

namespace assay::html {

// A line as it is shown, in pieces: those at odd places are the changed ones.
using MarkedLine = std::vector<std::string>;

std::pair<MarkedLine, MarkedLine> marked_words(const DiffRow& row);

}  // namespace assay::html
