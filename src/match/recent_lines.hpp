// The last lines that a test printed since some point, which may turn out to explain a failure.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

class RecentLines {
 public:
  void add(std::string_view line);
  void clear() { text_.clear(); }
  bool empty() const { return text_.empty(); }

  // The last 100, without the indentation that they share. If more came, "…" is the first.
  std::vector<std::string> lines() const;

 private:
  std::string text_;
};

}  // namespace assay
