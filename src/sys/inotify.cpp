#include "sys/inotify.hpp"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace assay {

std::vector<FileEvent> take_file_events(const Fd& inotify) {
  std::vector<FileEvent> events;
  alignas(inotify_event) std::array<char, 16384> block;
  for (ssize_t got = 0; (got = read(inotify.get(), block.data(), block.size())) > 0;) {
    for (const char* at = block.data(); at < block.data() + got;) {
      const auto* event = reinterpret_cast<const inotify_event*>(at);
      events.push_back({event->wd, event->mask, event->len != 0 ? event->name : ""});
      at += sizeof(inotify_event) + event->len;
    }
  }
  if (errno != EAGAIN) events.push_back({.mask = IN_Q_OVERFLOW});
  return events;
}

}  // namespace assay
