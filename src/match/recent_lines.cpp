#include "match/recent_lines.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::size_t most_recent_lines = 100;
constexpr std::size_t longest_recent_line = 1000;
// Even the longest lines leave more than are wanted in so many bytes.
constexpr std::size_t recent_bytes = 2 * most_recent_lines * longest_recent_line;

}  // namespace

void RecentLines::add(std::string_view line) {
  if (text_.empty() && trim(line).empty()) return;
  if (text_.size() > 2 * recent_bytes) text_.erase(0, text_.size() - recent_bytes);
  if (line.size() <= longest_recent_line) {
    text_ += line;
  } else {
    text_ += clip(line, longest_recent_line);
  }
  text_ += '\n';
}

std::vector<std::string> RecentLines::lines() const {
  const std::vector<std::string_view> all = split_lines(trim_right(text_));
  const auto kept = std::span(all).last(std::min(all.size(), most_recent_lines));
  std::size_t indent = SIZE_MAX;
  for (const std::string_view line : kept) {
    if (!trim(line).empty()) indent = std::min(indent, indent_of(line));
  }
  std::vector<std::string> texts(kept.size() < all.size() ? 1 : 0, "…");
  for (const std::string_view line : kept)
    texts.emplace_back(chomp(line.substr(std::min(indent, line.size()))));
  return texts;
}

}  // namespace assay
