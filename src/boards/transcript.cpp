#include "boards/transcript.hpp"

#include <fmt/format.h>

#include "model/text.hpp"
#include "sys/clock.hpp"

namespace assay::board {
namespace {

constexpr std::size_t kept_traffic = mebibyte;
// Bytes that follow each other this closely get one time.
constexpr double burst_seconds = 0.01;

std::string with_escapes(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) {
    if (const std::size_t named = std::string_view("\r\n\\").find(c);
        named != std::string_view::npos) {
      text += {'\\', "rn\\"[named]};
    } else if (c >= ' ' && c <= '~') {
      text += c;
    } else {
      text += fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    }
  }
  return text;
}

}  // namespace

void Transcript::restart() {
  *this = {};
  start_ = run_time();
}

void Transcript::add(Way way, std::string_view bytes) {
  if (bytes.empty()) return;
  const double time = run_time() - start_;
  if (bursts_.empty() || bursts_.back().way != way || time > bursts_.back().time + burst_seconds) {
    bursts_.push_back({time, way});
  }
  bursts_.back().bytes += bytes;
  for (size_ += bytes.size(); size_ > kept_traffic && bursts_.size() > 1; bursts_.pop_front()) {
    size_ -= bursts_.front().bytes.size();
    dropped_ += bursts_.front().bytes.size();
  }
}

std::string Transcript::text() const {
  std::string text =
      dropped_ == 0 ? "" : fmt::format("[assay left out {} here]\n", size_text(dropped_));
  for (const Burst& burst : bursts_) {
    for (const std::string_view line : split_lines(burst.bytes)) {
      text += fmt::format("{:8.3f} {} {}\n", burst.time, static_cast<char>(burst.way),
                          with_escapes(line));
    }
  }
  return text;
}

std::vector<LogEntry> transcript_entries(std::string_view text) {
  std::vector<LogEntry> entries;
  for (const std::string_view line : split_words(text, "\n")) {
    std::string_view rest = trim_left(line);
    const std::string_view time = rest.substr(0, rest.find_first_not_of("0123456789."));
    rest.remove_prefix(time.size());
    const bool sent = consume(rest, " > ");
    if (time.empty() || (!sent && !consume(rest, " < "))) {
      entries.push_back({.text = std::string(line)});
    } else {
      entries.push_back({"", fmt::format("{} s", time), sent ? "to board" : "from board",
                         std::string(rest), sent});
    }
  }
  return entries;
}

}  // namespace assay::board
