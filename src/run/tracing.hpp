// Traces the attempts of a run, and sees to it that tracing changes no verdict.
#pragma once

#include <map>

#include "formats/format.hpp"
#include "model/verdict.hpp"
#include "trace/run_traces.hpp"
#include "trace/tracer.hpp"

namespace assay {

// A side command's trace, which goes on for as long as what the command started may serve tests.
class OpenSide {
 public:
  explicit OpenSide(std::string owner)
      : side_(std::make_shared<SideTrace>(SideTrace{std::move(owner)})) {}

  // Call it once the tests are over, and before any teardown.
  void close();

 private:
  friend class Tracing;
  friend class TracedAttempt;

  std::shared_ptr<SideTrace> side_;  // complete only after close()
  std::shared_ptr<Trace> trace_;     // null once it is closed, or if it ran untraced
};

// One for a run. Many threads may use it.
class Tracing {
 public:
  // `untraced` runs parallel to `tests`, or is empty.
  Tracing(std::span<const Test> tests, std::vector<Untraced> untraced, FileStates& states,
          Warn note);

  // Calls `action`, which runs the setup of that test's suite.
  void follow_setup(const Test& test, const Attempt& attempt, OpenSide& setup,
                    const std::function<void()>& action);
  // The same for a `skip-unless`, which it closes. `action` returns whether that succeeded, and may
  // be called twice.
  void follow_condition(const Test& test, const Attempt& attempt, OpenSide& condition,
                        const std::function<bool()>& action);

  // A test that has not passed, most likely since tracing disturbed its setup, is stranded: in a
  // further round it gets a setup that is not traced.
  void doubt_setup(const Test& test, const OpenSide& setup, Verdict& verdict);
  void begin_round(const std::string& run_folder);
  bool wants_another_round() const { return wants_another_round_; }

  // Once no test runs.
  RunTraces& traces() { return traces_; }

 private:
  friend class TracedAttempt;

  std::size_t index_of(const Test& test) const { return &test - tests_.data(); }
  TraceScope scope_of(const Test& test, const Attempt& attempt) const;
  // Sets `trace`, or else `doubt`, even if `action` throws.
  void follow(const Test& test, const Attempt& attempt, const std::function<void()>& action,
              std::shared_ptr<Trace>& trace, std::string& doubt);

  std::span<const Test> tests_;
  Warn note_;
  Tracer tracer_;
  std::string run_folder_;
  std::string real_run_folder_;
  std::atomic<bool> wants_another_round_ = false;

  std::mutex mutex_;  // guards all below
  RunTraces traces_;
  std::map<std::size_t, std::string> barred_tests_;   // with the doubt that each gets
  std::map<std::string, std::string> barred_setups_;  // the same by suite
  bool has_noted_ = false;
};

// One attempt at a test, or at a batch. If `tracing` is null, it does nothing of its own.
class TracedAttempt {
 public:
  TracedAttempt(Tracing* tracing, std::span<const Test* const> tests)
      : tracing_(tracing), tests_(tests) {}

  void rely_on(const OpenSide& side);

  // Calls `action`, which runs and judges the tests.
  void follow(const Attempt& attempt, const std::function<void()>& action);

  // False if the attempt is to be made again, which will be untraced.
  bool stands(std::span<const Outcome* const> outcomes);
  // After that, for each verdict that counts.
  void annotate(Verdict& verdict) const;

 private:
  bool decide(Footprint& footprint, std::span<const Outcome* const> outcomes);

  Tracing* tracing_;
  std::span<const Test* const> tests_;
  AttemptTrace own_;
  std::shared_ptr<Trace> trace_;
  std::string note_;
  bool notes_passes_ = false;
};

}  // namespace assay
