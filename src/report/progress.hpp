// The one line that says how a run is going.
#pragma once

#include <map>

#include "model/history.hpp"

namespace assay {

class Progress {
 public:
  // Times are seconds on any one clock. `pasts` is empty, or parallel to `tests`.
  Progress(std::span<const Test> tests, double now, std::span<const Past> pasts = {})
      : tests_(tests), pasts_(pasts), start_(now) {}

  void started(std::size_t index, double now) { running_[index] = now; }
  void paused(std::size_t index) { running_.erase(index); }
  void finished(std::size_t index, Status status);

  // The counts, the time left, and the test that is furthest past its usual time, or else has been
  // running longest.
  std::string text(double now) const;

 private:
  // How many times its usual time it has had; 0 unless that is far too many.
  double lateness(std::size_t index, double seconds) const;

  std::span<const Test> tests_;
  std::span<const Past> pasts_;
  double start_;
  Tally tally_;
  std::map<std::size_t, double> running_;  // to the time when it started
};

}  // namespace assay
