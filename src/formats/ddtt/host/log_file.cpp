#include "formats/ddtt/host/log_file.hpp"

#include <fmt/format.h>

#include "sys/clock.hpp"

namespace assay::ddtt {

void LogFile::compose(const timespec& now, std::string_view thread, std::string_view text) {
  if (std::exchange(second_, now.tv_sec) != now.tv_sec) {
    second_text_ = local_time(second_, "%F %T.");
  }
  entry_ = second_text_;
  entry_.append(fmt::format_int(1'000'000 + now.tv_nsec / 1000).data() + 1, 6);
  entry_.append(" [").append(thread).append("] ");
  for (std::size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    entry_.append(text.substr(0, end + 1)).append("    ");
    text.remove_prefix(end + 1);
  }
  entry_.append(text).push_back('\n');
}

// In this order, the backlog is never wrong about its place in the file.
bool LogFile::flush() {
  const std::string_view waiting = backlog_.entries.get();
  const bool written = write_all(file_.get(), waiting);
  backlog_.entries.set({});
  backlog_.offset += waiting.size() + entry_.size();
  return written && write_all(file_.get(), entry_);
}

LogFile::Written LogFile::add(std::string_view thread, std::string_view text, bool routine) {
  const std::scoped_lock lock(mutex_);
  if (broken_) return Written::whole;
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  compose(now, thread, chomp(text));
  if (entry_.size() > room_) return Written::over_limit;
  room_ -= entry_.size();
  // A write costs more than all the rest of a call.
  const std::int64_t ms = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (routine && ms == written_at_ && backlog_.entries.append(entry_)) return Written::whole;
  written_at_ = ms;
  broken_ = !flush();
  return broken_ ? Written::lost : Written::whole;
}

}  // namespace assay::ddtt
