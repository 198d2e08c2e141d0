#include "formats/ddtt/host/log_file.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "sys/file.hpp"

namespace assay::ddtt {

LogFile::LogFile(const std::string& path, std::uint64_t limit)
    : file_(create_file(path)), room_(limit) {}

void LogFile::start_entry() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  if (std::exchange(second_, now.tv_sec) != now.tv_sec) {
    second_text_ = fmt::format("{:%F %T}.", fmt::localtime(second_));
  }
  entry_ = second_text_;
  entry_.append(fmt::format_int(1'000'000 + now.tv_nsec / 1000).data() + 1, 6);
}

LogFile::Written LogFile::add(std::string_view thread, std::string_view text) {
  const std::scoped_lock lock(mutex_);
  start_entry();
  entry_.append(" [").append(thread).append("] ");
  text = chomp(text);
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
       text.remove_prefix(end + 1)) {
    entry_.append(text.substr(0, end + 1)).append("    ");
  }
  entry_.append(text).push_back('\n');
  if (entry_.size() > room_) return Written::over_limit;
  room_ -= entry_.size();
  return write_all(file_.get(), entry_) ? Written::whole : Written::lost;
}

}  // namespace assay::ddtt
