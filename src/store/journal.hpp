// A run's results file, written as the run goes: the line "assay results 2", then for each test a
// line with a length in bytes, and that many bytes of model/wire.
#pragma once

#include "model/event.hpp"
#include "sys/fd.hpp"

namespace assay {

class Journal {
 public:
  // With a closed `file` it does nothing.
  Journal(const Fd& file, std::span<const Test> tests);

  void on(const Event& event);

  // Writes what is left. False if some results could not be stored.
  bool flush();

 private:
  const Fd& file_;
  std::span<const Test> tests_;
  std::string pending_;
  bool intact_ = true;
};

// In the order in which the tests ended. A record that a killed run left unfinished is ignored.
std::vector<Result> read_journal(const std::string& path);

}  // namespace assay
