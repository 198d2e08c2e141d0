// Reads what an inotify descriptor has to tell.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sys/fd.hpp"

namespace assay {

struct FileEvent {
  int watch = 0;
  std::uint32_t mask = 0;
  std::string name;  // empty for the watched folder itself
};

// All that are waiting. The descriptor must not block. IN_Q_OVERFLOW says that some were lost.
std::vector<FileEvent> take_file_events(const Fd& inotify);

}  // namespace assay
