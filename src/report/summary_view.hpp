// What follows the last test. `outcomes` runs parallel to `tests`.
#pragma once

#include "model/verdict.hpp"
#include "report/page.hpp"

namespace assay {

// A row for each test and a column for each variant. Nothing unless there are several variants.
void draw_variant_table(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes);

// One line for each failure, since their details may have scrolled away.
void draw_failure_list(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes);

// "48 passed, 1 failed, 2 known bugs, 51 total in 1.3s"
void draw_totals(Page& page, const Tally& tally, double seconds);

}  // namespace assay
