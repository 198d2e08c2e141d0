// What happens during a run. Every report and the store are fed from this one stream.
#pragma once

#include <functional>
#include <variant>

#include "model/verdict.hpp"

namespace assay {

// `index` is the test's place in the run's list.
struct TestStarted {
  std::size_t index = 0;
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

// Comes several times a second: the moment to redraw or flush.
struct Tick {};

using Event = std::variant<TestStarted, AttemptEnded, TestFinished, Tick>;

// Called for one event at a time, from any thread.
using Listener = std::function<void(const Event&)>;

}  // namespace assay
