// `assay flaky --explain`, from the stored failure to the finding.
#pragma once

#include "flaky/suspects.hpp"

namespace assay {

struct FlakyCase {
  std::vector<Test> tests;  // as they are today, with their prerequisites
  std::size_t subject = 0;
  std::optional<Neighbours> neighbours;  // without them, all other tests are suspects
  std::string state_folder;
  std::size_t tries = 0;
};

// Prints each step, and then the finding.
void explain_flaky(const FlakyCase& flaky);

}  // namespace assay
