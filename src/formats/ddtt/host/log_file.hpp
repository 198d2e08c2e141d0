// A log that threads may share. No two entries interleave, and a crash loses none.
#pragma once

#include <ctime>

#include "formats/ddtt/protocol/ledger.hpp"
#include "sys/fd.hpp"

namespace assay::ddtt {

class LogFile {
 public:
  enum class Written { whole, over_limit, lost };  // only the first loss is told

  LogFile(Fd file, Backlog& backlog, std::uint64_t limit)
      : file_(std::move(file)), backlog_(backlog), room_(limit) {}

  // "DATE TIME [THREAD] TEXT". Further lines of the text are indented. `lost` leaves errno set.
  // A `routine` entry that comes hard on the last one may wait in the backlog.
  Written add(std::string_view thread, std::string_view text, bool routine);

 private:
  void compose(const timespec& now, std::string_view thread, std::string_view text);
  bool flush();

  std::mutex mutex_;
  Fd file_;
  Backlog& backlog_;
  std::uint64_t room_;
  std::int64_t written_at_ = 0;  // in milliseconds
  bool broken_ = false;
  std::string entry_;
  std::time_t second_ = -1;
  std::string second_text_;
};

}  // namespace assay::ddtt
