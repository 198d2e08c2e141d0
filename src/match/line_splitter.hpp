// Cuts a stream that comes in pieces into lines, in memory that does not grow with it.
#pragma once

#include <string>
#include <string_view>

#include "model/text.hpp"

namespace assay {

class LineSplitter {
 public:
  // The rest of a longer line is dropped.
  explicit LineSplitter(std::size_t longest = 64 * kibibyte) : longest_(longest) {}

  // Visits each line that these bytes complete, without its LF.
  template <typename Visit>
  void feed(std::string_view bytes, const Visit& visit) {
    while (!bytes.empty()) {
      const std::size_t end = bytes.find('\n');
      const std::string_view piece = bytes.substr(0, std::min(end, longest_ - open_.size()));
      if (end == std::string_view::npos) {
        open_ += piece;
        return;
      }
      visit(open_.empty() ? piece : std::string_view(open_ += piece));
      open_.clear();
      bytes.remove_prefix(end + 1);
    }
  }

  // The line whose end has not come.
  const std::string& rest() const { return open_; }

 private:
  std::size_t longest_;
  std::string open_;
};

}  // namespace assay
