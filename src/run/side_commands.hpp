// The commands around tests: `skip-unless`, and a suite's `setup` and `teardown`.
#pragma once

#include <mutex>
#include <set>

#include "formats/format.hpp"
#include "run/tracing.hpp"
#include "target/target.hpp"

namespace assay {

// Runs each `skip-unless` once, however many tests have it.
class Conditions {
 public:
  // `tracing` may be null.
  Conditions(Warn warn, Tracing* tracing) : warn_(std::move(warn)), tracing_(tracing) {}

  // The verdict on a test that is not to run.
  std::optional<Verdict> check(const Test& test, const Attempt& attempt,
                               TracedAttempt* traced = nullptr);

 private:
  struct Answer {
    std::once_flag once;
    std::optional<Verdict> verdict;
    OpenSide side{"its skip-unless"};
  };

  void warn_once(const std::string& place, std::string_view cause);

  Warn warn_;
  Tracing* tracing_;
  std::mutex mutex_;
  std::map<std::pair<std::vector<std::string>, EnvChanges>, Answer> answers_;
  std::set<std::string> warned_;
};

// The fixture of one suite under one variant.
class SuiteFixture {
 public:
  // `test` is any of the suite's. `attempt` is the fixture's own.
  SuiteFixture(Test test, Attempt attempt, Warn warn, Tracing* tracing);
  ~SuiteFixture() { tear_down(); }  // NOLINT(bugprone-exception-escape): it warns instead

  void add_test() { ++unfinished_; }

  // Sets up for the first test that asks, and again on a target that has started afresh. The
  // verdict on every test if that failed.
  std::optional<Verdict> prepare(const Attempt& first, const std::function<void()>& after_setup);

  // Tears down after the last one. Returns whether it has run a command for that.
  bool finish_test();

  const OpenSide& side() const { return side_; }
  // See Tracing::doubt_setup().
  void doubt(const Test& test, Verdict& verdict);

 private:
  std::optional<Verdict> run(std::string_view key, const CommandLine& line, double timeout,
                             const std::stop_token& stop);
  bool tear_down();

  Test suite_;
  Attempt attempt_;
  Warn warn_;
  Tracing* tracing_;  // may be null
  OpenSide side_{"its setup"};
  std::atomic<std::size_t> unfinished_ = 0;
  std::mutex mutex_;
  bool started_ = false;
  std::weak_ptr<Target> target_;  // on which it is set up, unless that is home
  std::string run_folder_;
  std::optional<Verdict> failure_;
};

}  // namespace assay
