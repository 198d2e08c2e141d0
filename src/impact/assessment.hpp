// Decides which tests a change can reach. When in doubt, a test is affected.
#pragma once

#include "impact/changes.hpp"

namespace assay {

struct AssessmentBasis {
  const TraceRecord& record;
  const RunSurroundings& now;
  FileStates& states;
  const std::map<std::string, Status>&
      not_passing;  // by the history, which knows untraced runs too
};

struct TestImpact {
  const RecordedTest* recorded = nullptr;  // null if the test is new
  Texts reasons;                           // empty if it is unaffected
  bool is_as_recorded = false;             // its definition and its known inputs are
  bool may_differ = false;                 // in what it does, so that other tests may too
};

struct Assessment {
  std::vector<TestImpact> tests;
  std::vector<TracedInput> restamped;
  // A change of the surroundings that every test has for a reason; else empty.
  std::string common_reason;
};

// `tests` must include their prerequisites. `explains` says of each whether its reasons are wanted
// in full; if it is empty, only whether there are any.
Assessment assess(std::span<const Test> tests, const AssessmentBasis& basis,
                  const std::vector<bool>& explains = {});

}  // namespace assay
