// Runs trials for real. Nothing of them is stored.
#pragma once

#include "flaky/trial.hpp"
#include "trace/file_states.hpp"

namespace assay {

class Laboratory {
 public:
  // `starts` has, for some tests, the seconds into the run at which they started.
  Laboratory(std::span<const Test> tests, std::size_t subject, std::map<std::size_t, double> starts,
             std::string state_folder);

  // Each test brings its prerequisites. Call it while there are no threads. Throws Error if the
  // subject does not get to run, and Interrupted after a signal.
  TrialResult run(const Trial& trial);

 private:
  std::vector<double> delays_for(const Trial& trial, std::span<const std::size_t> members) const;

  std::span<const Test> tests_;
  std::size_t subject_;
  std::map<std::size_t, double> starts_;
  std::string state_folder_;
  FileStates states_;
};

}  // namespace assay
