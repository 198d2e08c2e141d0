// Draws a text difference: side by side, or unified on a narrow screen.
#pragma once

#include "model/difference.hpp"
#include "report/page.hpp"

namespace assay {

void draw_diff(Page& page, const TextDifference& difference, std::size_t most_rows);

}  // namespace assay
