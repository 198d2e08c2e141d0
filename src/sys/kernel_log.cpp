#include "sys/kernel_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "model/text.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

// A record is "LEVEL,NUMBER,MICROSECONDS,FLAGS;TEXT\n", with odd bytes and newlines as \xNN.
void add_record(std::string_view record, std::string& lines) {
  std::string_view text = record.substr(record.find(';') + 1);
  text = text.substr(0, text.find('\n'));
  while (!text.empty()) {
    unsigned char byte = text.front();
    const bool is_escape = text.size() >= 4 && text.starts_with("\\x");
    if (is_escape) std::from_chars(&text[2], &text[2] + 2, byte, 16);
    lines += static_cast<char>(byte);
    text.remove_prefix(is_escape ? 4 : 1);
  }
  lines += '\n';
}

}  // namespace

KernelLog::KernelLog(From from) : messages_(open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (!messages_) throw_errno("watch the kernel's messages in", "/dev/kmsg");
  taints_ = open_to_read("/proc/sys/kernel/tainted");
  if (from == From::boot) return;
  lseek(messages_.get(), 0, SEEK_END);
  news();
}

std::string KernelLog::new_messages() {
  std::string lines;
  std::array<char, 8 * kibibyte> record;
  // The bound is for a kernel that prints without end.
  while (lines.size() < 16 * mebibyte) {
    const ssize_t got = read(messages_.get(), record.data(), record.size());
    if (got < 0 && errno == EPIPE) {
      lines += fmt::format("{}\n", lost_messages);
    } else if (got > 0) {
      add_record({record.data(), static_cast<std::size_t>(got)}, lines);
    } else {
      break;
    }
  }
  return lines;
}

KernelNews KernelLog::news() {
  std::array<char, 32> digits{};
  std::string_view text(
      digits.data(), std::max<ssize_t>(pread(taints_.get(), digits.data(), digits.size(), 0), 0));
  const std::uint64_t taints = consume_number(text).value_or(0);
  return {new_messages(), taints & ~std::exchange(known_taints_, taints)};
}

}  // namespace assay
