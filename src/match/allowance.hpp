// The processor time that one comparison may spend on patterns. Each match has a limit on its
// steps, but there may be millions of matches, and a search starts afresh at every place in a line.
#pragma once

#include <cstdint>

namespace assay {

// Holds for its thread while it lives. Without one there is no limit.
class RegexAllowance {
 public:
  explicit RegexAllowance(std::uint64_t bytes);
  RegexAllowance(const RegexAllowance&) = delete;
  RegexAllowance& operator=(const RegexAllowance&) = delete;
  ~RegexAllowance();

  // Both are cheap enough for every step. The second throws Error.
  static bool is_spent();
  static void require_left();

 private:
  RegexAllowance* outer_;
  double seconds_;
  double start_ = 0;        // taken at the first look, so that a quick comparison never asks
  std::int64_t looked_at_;  // the calendar's second
  bool spent_ = false;
};

}  // namespace assay
