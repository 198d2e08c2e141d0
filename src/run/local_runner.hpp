// Runs tests on one machine, each through its format, with all that they share: fixtures, boards,
// private views and the display.
#pragma once

#include <set>
#include <span>

#include "cases/batch.hpp"
#include "formats/views.hpp"
#include "run/attempt_folders.hpp"
#include "run/display.hpp"
#include "run/side_commands.hpp"
#include "run/stay.hpp"

namespace assay {

struct RunnerSetup {
  RunOptions options;
  std::string run_folder;
  Warn warn;
  Sink echo;  // see Attempt
  Host host;
  Station* station = nullptr;  // if given, the tests' processes run there
  std::size_t site = 0;        // its number
  Tracing* tracing = nullptr;  // if given, the tests to run must be its own, and no copies
};

// It lasts for one round.
class LocalRunner {
 public:
  // `tests` are the essentials() of the round's. `stop` ends the commands that it runs to find
  // out which devices they need.
  LocalRunner(std::span<const Test> tests, RunnerSetup setup, std::size_t round,
              const std::stop_token& stop);

  LocalRunner(const LocalRunner&) = delete;
  LocalRunner& operator=(const LocalRunner&) = delete;
  ~LocalRunner();

  // Without the CPU slots.
  Counts capacities() const;

  // Why it has none of a resource that tests demand.
  const std::map<std::string, std::string>& lacks() const { return lacks_; }

  // Called from many threads. Throws Shortage or Displaced if the test should be tried again.
  Verdict run(const Test& test, const std::stop_token& stop);
  // The same for cases of one family; see Batch.
  BatchVerdicts run_batch(std::span<const Test* const> cases, bool may_run_whole,
                          const std::function<void(std::size_t)>& on_running,
                          const std::stop_token& stop);

  // See Format::start_program(). Throws Error if the test is not to start, or cannot.
  void start_intercepted(const Test& test, Interceptor intercept, const std::stop_token& stop);

 private:
  // The suite, the variant and the commands, which a build folder may bring along.
  using FixtureKey = std::tuple<std::string, std::string, Texts, Texts>;
  static FixtureKey fixture_key(const Test& test);

  void open_pool_for(const Test& test, const std::stop_token& stop);
  Attempt attempt_for(const Test& test, const std::stop_token& stop);
  EnvChanges display_for(const Test& test);
  SuiteFixture* fixture_of(const Test& test);
  std::optional<Verdict> prepare(const Test& test, SuiteFixture* fixture, Attempt& attempt,
                                 Stay* stay, TracedAttempt& traced);
  Verdict run_test(const Test& test, SuiteFixture* fixture, const std::stop_token& stop);
  BatchVerdicts run_cases_of(const BatchRequest& request, SuiteFixture* fixture,
                             const std::stop_token& stop);
  BatchVerdicts run_one_by_one(const BatchRequest& request, SuiteFixture* fixture,
                               const std::stop_token& stop);
  BatchVerdicts run_after_loss(const BatchRequest& request, SuiteFixture* fixture,
                               const std::stop_token& stop, BatchVerdicts before, Verdict lost);
  void conclude(const Test& test, const Attempt& attempt, Verdict& verdict, int signal);
  void wind_up(const Test& test, SuiteFixture* fixture, Verdict& verdict);
  void add_teardown_faults(const Test& test, Verdict& verdict);

  RunnerSetup setup_;
  std::size_t round_;
  // A worker that was given up may still write, so no two share a folder.
  std::string own_folder_;
  AttemptFolders folders_;
  std::set<std::string> gui_suites_;
  std::mutex display_mutex_;
  std::optional<Display> display_;                              // started when first needed
  std::map<std::string, std::shared_ptr<Texts>> early_inputs_;  // by suite
  Ground ground_;
  Texts excused_reports_;  // the kernel's, by any test
  Views views_;
  Conditions conditions_;
  std::map<FixtureKey, SuiteFixture> fixtures_;
  std::map<std::string, std::unique_ptr<DevicePool>> pools_;  // by resource
  std::map<std::string, std::string> lacks_;
  std::mutex whole_runs_mutex_;
  std::map<std::size_t, WholeRun> whole_runs_;  // by family
};

// The tests that a LocalRunner must know of beforehand.
std::vector<Test> essentials(std::span<const Test> all, std::span<const std::size_t> round);

}  // namespace assay
