#include "match/line_reader.hpp"

#include <algorithm>

namespace assay {

std::string_view LineReader::next() {
  std::size_t end = unread_.find('\n');
  while (end == std::string_view::npos && offset_ + unread_.size() < content_.size()) {
    if (unread_.size() >= longest_line) {
      binary_ = true;
      return {};
    }
    // Read again from the start of the line, into a buffer that it does not fill.
    const std::uint64_t wanted = std::max({buffer_.size(), 2 * unread_.size(), 64 * kibibyte});
    buffer_.resize(std::min({wanted, longest_line, content_.size() - offset_}));
    unread_ = content_.read(offset_, buffer_);
    binary_ = binary_ || contains(unread_, '\0');
    end = unread_.find('\n');
  }
  const std::string_view line =
      end == std::string_view::npos ? unread_ : unread_.substr(0, end + 1);
  unread_.remove_prefix(line.size());
  offset_ += line.size();
  return line;
}

bool is_binary(const Content& content) {
  LineReader reader(content, 0);
  while (!reader.binary() && !reader.next().empty()) {
  }
  return reader.binary();
}

}  // namespace assay
