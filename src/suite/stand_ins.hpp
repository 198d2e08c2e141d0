// The settings of suites whose tests have not been looked for.
#pragma once

#include "suite/discover.hpp"

namespace assay {

// For each suite that the selection may reach, and each variant, a stand-in for its tests.
std::vector<Test> selected_suites(const Project& project, const Selection& selection);

// The same for one suite or, if that is null, for tests that are in none.
std::vector<Test> stand_ins_for(const Project& project, const Suite* suite,
                                const Selection& selection);

}  // namespace assay
