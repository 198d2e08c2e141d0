// A log that threads may share. An entry is one write, so none interleave and a crash loses none.
#pragma once

#include <ctime>
#include <mutex>
#include <string>

#include "sys/fd.hpp"

namespace assay::ddtt {

class LogFile {
 public:
  enum class Written { whole, over_limit, lost };

  LogFile(const std::string& path, std::uint64_t limit);

  // "DATE TIME [THREAD] TEXT". Further lines of the text are indented. `lost` leaves errno set.
  Written add(std::string_view thread, std::string_view text);

 private:
  void start_entry();

  std::mutex mutex_;
  Fd file_;
  std::uint64_t room_;
  std::string entry_;
  std::time_t second_ = -1;
  std::string second_text_;
};

}  // namespace assay::ddtt
