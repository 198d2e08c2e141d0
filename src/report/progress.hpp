// The one line that says how a run is going.
#pragma once

#include <map>

#include "model/verdict.hpp"

namespace assay {

class Progress {
 public:
  // Times are seconds on any one clock.
  Progress(std::span<const Test> tests, double now) : tests_(tests), start_(now) {}

  void started(std::size_t index, double now) { running_[index] = now; }
  void paused(std::size_t index) { running_.erase(index); }
  void finished(std::size_t index, Status status);

  // The counts, the time left, and the test that has been running longest.
  std::string text(double now) const;

 private:
  std::span<const Test> tests_;
  double start_;
  Tally tally_;
  std::map<std::size_t, double> running_;  // to the time when it started
};

}  // namespace assay
