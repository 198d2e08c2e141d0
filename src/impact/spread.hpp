// Carries a change from test to test: through stages, ties, and files that one writes and another
// reads.
#pragma once

#include "impact/assessment.hpp"

namespace assay {

// Gives a reason to each test that follows one that may differ, and to each that an affected test
// needs. `impacts` runs parallel to `tests`.
void spread_impact(std::span<const Test> tests, const FileChanges& files,
                   std::span<TestImpact> impacts);

// What is still there, as it was read, need not be made again. Anything else may have to be.
inline bool needs_its_writers(const TracedInput& input) {
  return input.aspect == Aspect::made ||
         (input.aspect == Aspect::entry && input.state.kind == FileKind::absent);
}

// A test that wrote a path is also a writer under this name: that of its folder's listing.
std::string listing_name_for(std::string_view path);

}  // namespace assay
