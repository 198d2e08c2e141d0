// Draws stored runs.
#pragma once

#include "model/history.hpp"
#include "report/page.hpp"

namespace assay {

enum class Detail { summary, attention, everything };
void draw_run(Page& page, const RunResults& run, Detail detail);

void draw_runs(Page& page, std::span<const RunSummary> runs);
void draw_history(Page& page, const TestHistory& history);
void draw_flaky(Page& page, std::span<const TestHistory> histories);

// Tests that did the same in both are only counted, unless `verbose`.
void draw_comparison(Page& page, const RunResults& before, const RunResults& after, bool verbose);

}  // namespace assay
