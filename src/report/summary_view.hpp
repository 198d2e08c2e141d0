// What follows the last test. `outcomes` runs parallel to `tests`.
#pragma once

#include "model/history.hpp"
#include "model/verdict.hpp"
#include "report/page.hpp"

namespace assay {

// A row for each test and a column for each variant. Nothing unless there are several variants.
void draw_variant_table(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes);

// One line for each test that was fixed, became slower, was flaky or failed. New failures come
// last, where they stay on the screen. An old failure that began in one of `runs` has that run's
// date and revision.
void draw_changes(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes,
                  std::span<const RunInfo> runs = {});

// Names the tests whose memory has doubled, and those that had a sanitizer's report and did not
// fail.
void draw_cautions(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes);

// "48 passed, 1 failed, 2 known bugs, 51 total", and then " in 1.3s". Either may end in
// "; 7 unaffected".
std::string totals_text(const Tally& tally, std::optional<std::size_t> unaffected = {});
void draw_totals(Page& page, const Tally& tally, double seconds,
                 std::optional<std::size_t> unaffected);

}  // namespace assay
