// Finds a mark in a stream that comes in pieces.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

namespace assay {

class MarkFinder {
 public:
  explicit MarkFinder(std::string mark) : mark_(std::move(mark)) {}

  // Calls `on_text` with what lies between marks, and `on_mark` for each mark. Bytes that could
  // start a mark are held back.
  template <typename OnText, typename OnMark>
  void feed(std::string_view bytes, const OnText& on_text, const OnMark& on_mark) {
    const std::string joined = held_.empty() ? std::string() : held_.append(bytes);
    if (!joined.empty()) bytes = joined;
    for (std::size_t at = 0; (at = bytes.find(mark_)) != std::string_view::npos;) {
      if (at != 0) on_text(bytes.substr(0, at));
      on_mark();
      bytes.remove_prefix(at + mark_.size());
    }
    std::size_t held = std::min(bytes.size(), mark_.size() - 1);
    while (!mark_.starts_with(bytes.substr(bytes.size() - held))) --held;
    held_ = bytes.substr(bytes.size() - held);
    if (bytes.size() != held) on_text(bytes.substr(0, bytes.size() - held));
  }

  // At the stream's end: what was held back.
  std::string finish() { return std::exchange(held_, {}); }

 private:
  std::string mark_;
  std::string held_;
};

}  // namespace assay
