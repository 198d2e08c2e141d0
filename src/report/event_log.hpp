// What happens during a run, as one line of JSON for each event, written when it happens.
#pragma once

#include "model/event.hpp"
#include "model/history.hpp"
#include "sys/fd.hpp"

namespace assay {

class EventLog {
 public:
  // `path` may be "-". Throws Error if it cannot be written.
  EventLog(std::string path, const RunResults& run);

  void on(const Event& event);
  void accepted(std::size_t index);

  // Throws Error if any line was lost.
  void finish();

 private:
  void write(const std::string& line);

  std::string path_;
  const RunResults& run_;
  Fd file_;
  int error_ = 0;
};

}  // namespace assay
