// Runs each test on this machine, through its format.
#pragma once

#include "run/dispatcher.hpp"
#include "run/displays.hpp"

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
  LocalExecutor(std::span<const Test> tests, ExecutionOptions options)
      : tests_(tests), options_(std::move(options)), displays_(options_.run_folder) {}

  Needs needs(std::size_t index) const override;
  Verdict execute(std::size_t index, const std::stop_token& stop) override;

 private:
  std::span<const Test> tests_;
  ExecutionOptions options_;
  Displays displays_;
};

}  // namespace assay
