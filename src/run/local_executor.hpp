// Runs each test on this machine, through its format.
#pragma once

#include <mutex>
#include <set>

#include "formats/views.hpp"
#include "run/dispatcher.hpp"
#include "run/display.hpp"
#include "run/side_commands.hpp"

namespace assay {

struct ExecutionOptions {
  std::string run_folder;
  std::string state_folder;
  std::size_t attempt = 1;
  bool keep_output = false;   // also of tests that pass
  bool show_windows = false;  // on the user's display
  Sink interactive;           // see Attempt
  Warn warn;
};

class LocalExecutor final : public Executor {
 public:
  // Throws Error if a format lacks what its tests need. `stop` ends the commands that it runs to
  // find that out.
  LocalExecutor(std::span<const Test> tests, ExecutionOptions options, const std::stop_token& stop);

  Needs needs(std::size_t index) const override;
  std::map<std::string, std::size_t> capacities() const override;
  Verdict execute(std::size_t index, const std::stop_token& stop) override;

 private:
  using Unit = std::pair<std::string, std::string>;  // a suite and a variant

  Attempt attempt_for(const Test& test, const std::stop_token& stop);
  EnvChanges display_for(const Test& test);
  Verdict run_test(const Test& test, SuiteFixture* fixture, const std::stop_token& stop);

  std::span<const Test> tests_;
  ExecutionOptions options_;
  std::set<std::string> gui_suites_;
  std::mutex display_mutex_;
  std::optional<Display> display_;  // started when first needed
  Views views_;
  Conditions conditions_;
  std::map<Unit, std::size_t> unit_order_;  // of the suites that have stages or a fixture
  std::map<Unit, SuiteFixture> fixtures_;
  std::map<std::string, std::unique_ptr<Equipment>> equipment_;  // by format
};

}  // namespace assay
