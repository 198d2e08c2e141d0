// What `assay flaky --explain` prints. It claims no more than the trials showed.
#pragma once

#include "flaky/search.hpp"
#include "report/page.hpp"

namespace assay {

void draw_count(Page& page, std::span<const Test> tests, const TrialCount& count);
void draw_finding(Page& page, std::span<const Test> tests, std::size_t subject,
                  const FlakyFinding& finding);

}  // namespace assay
