// Draws how two sounds differ: in figures, and as a plot of the error over time.
#pragma once

#include "model/difference.hpp"
#include "report/page.hpp"

namespace assay {

void draw_audio(Page& page, const AudioDifference& difference);

}  // namespace assay
