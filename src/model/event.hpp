// What happens during a run. Every report and the store are fed from this one stream.
#pragma once

#include <functional>
#include <variant>

#include "model/history.hpp"
#include "model/verdict.hpp"

namespace assay {

// `index` is the test's place in the run's list.
struct TestStarted {
  std::size_t index = 0;
  std::optional<std::size_t> after;  // in a batch, the test that has made way for it
};

// The test will run again. The verdict is what counts if it does not get to.
struct AttemptEnded {
  std::size_t index = 0;
  Verdict verdict;
};

// Comes exactly once for each test, also for one that never started.
struct TestFinished {
  std::size_t index = 0;
  Verdict verdict;
};

// `run --accept` has recorded its output. The verdict is the one that it has from now on.
struct TestAccepted {
  std::size_t index = 0;
  Verdict verdict;
};

// Comes several times a second while tests run: the moment to redraw or flush.
struct Tick {};

// Comes last.
struct RunEnded {
  RunInfo info;
};

using Event = std::variant<TestStarted, AttemptEnded, TestFinished, TestAccepted, Tick, RunEnded>;

using Listener = std::function<void(const Event&)>;

// Keeps `run`, whose tests are given, up to date. Whole verdicts are kept only with `details`.
void add_event(RunResults& run, const Event& event, bool details);

}  // namespace assay
