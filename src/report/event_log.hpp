// What happens during a run, as one line of JSON for each event, written when it happens.
#pragma once

#include "model/event.hpp"
#include "model/history.hpp"
#include "sys/fd.hpp"

namespace assay {

class EventLog {
 public:
  // `path` may be "-". Throws Error if it cannot be written.
  EventLog(std::string path, std::span<const Test> tests);

  void on(const Event& event);

  // Writes the last line, once the other reports are there. Throws Error if any line was lost.
  void finish();

 private:
  void write(const std::string& line);

  std::string path_;
  std::span<const Test> tests_;
  std::vector<Status> statuses_;
  RunInfo info_;
  Fd file_;
  int error_ = 0;
};

}  // namespace assay
