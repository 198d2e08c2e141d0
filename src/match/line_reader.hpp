// Reads content of any size a line at a time.
#pragma once

#include "sys/content.hpp"

namespace assay {

// A text with a longer line is treated as bytes.
inline constexpr std::uint64_t longest_line = 8 * mebibyte;

class LineReader {
 public:
  LineReader(const Content& content, std::uint64_t offset) : content_(content), offset_(offset) {}

  // The next line with its line end, valid until the next call. Empty at the end, and from the
  // first line that is too long.
  std::string_view next();

  // Where the next line starts.
  std::uint64_t offset() const { return offset_; }

  // What was read so far is no text: it has a NUL byte, or a line that is too long.
  bool binary() const { return binary_; }

 private:
  const Content& content_;
  std::uint64_t offset_;
  std::string buffer_;
  std::string_view unread_;
  bool binary_ = false;
};

// Reads all of it to find out.
bool is_binary(const Content& content);

}  // namespace assay
