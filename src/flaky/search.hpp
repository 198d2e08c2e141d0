// Finds by experiment what makes a test fail. It only plans trials and counts them.
#pragma once

#include "flaky/trial.hpp"

namespace assay {

// Trials of one kind, in a row.
struct TrialCount {
  Trial trial;
  std::size_t failed = 0;
  std::size_t tries = 0;
  bool has_overlapped = false;  // in any of them
};

struct FlakyFinding {
  enum class Kind {
    nothing,      // it never failed
    itself,       // it fails alone at times
    always,       // it fails alone every time
    lasting,      // it passed alone at first, and has failed alone ever since it had company
    unconfirmed,  // it failed in company, but too seldom to blame that
    others,
  };
  Kind kind = Kind::nothing;
  TrialCount alone;
  TrialCount together;  // with the fewest others that it was seen to fail with
  std::vector<SharedFile> shared;
};

struct Suspects {
  std::vector<std::size_t> before;
  std::vector<std::size_t> beside;
  bool has_starts = false;  // so trials can be staggered
};

// `report` is told of each count as soon as that is complete.
FlakyFinding find_cause(const Suspects& suspects, std::size_t tries, const TrialRunner& run,
                        const std::function<void(const TrialCount&)>& report);

// The chance that so many of all the failures would fall among the trials in company, if company
// made no difference: Fisher's exact test.
double chance_of(const TrialCount& together, const TrialCount& alone);

}  // namespace assay
