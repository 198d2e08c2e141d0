// Runs each test on this machine, through its format.
#pragma once

#include <mutex>
#include <set>

#include "run/dispatcher.hpp"
#include "run/display.hpp"

namespace assay {

struct ExecutionOptions {
  std::string run_folder;
  std::size_t attempt = 1;
  bool keep_output = false;   // also of tests that pass
  bool show_windows = false;  // on the user's display
  Sink interactive;           // see Attempt
};

class LocalExecutor final : public Executor {
 public:
  LocalExecutor(std::span<const Test> tests, ExecutionOptions options);

  Needs needs(std::size_t index) const override;
  Verdict execute(std::size_t index, const std::stop_token& stop) override;

 private:
  EnvChanges display_for(const Test& test);

  std::span<const Test> tests_;
  ExecutionOptions options_;
  std::set<std::string> gui_suites_;
  std::mutex display_mutex_;
  std::optional<Display> display_;  // started when first needed
};

}  // namespace assay
