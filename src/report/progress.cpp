#include "report/progress.hpp"

#include <algorithm>
#include <cmath>

#include "report/result_view.hpp"

namespace assay {

void Progress::finished(std::size_t index, Status status) {
  running_.erase(index);
  tally_.add(status);
}

double Progress::lateness(std::size_t index, double seconds) const {
  constexpr double factor = 3;
  constexpr double margin = 1;
  const double usual = pasts_.empty() ? 0 : pasts_[index].seconds;
  return usual > 0 && seconds >= std::max(usual * factor, usual + margin) ? seconds / usual : 0;
}

std::string Progress::text(double now) const {
  const std::size_t done = tally_.total();
  std::string text = fmt::format("[{}/{}] {} passed, {} failed", done, tests_.size(),
                                 tally_[Status::pass], tally_[Status::fail]);
  if (done > 0) {
    const double each = (now - start_) / static_cast<double>(done);
    const double left = std::ceil(each * static_cast<double>(tests_.size() - done));
    text +=
        left < 60 ? fmt::format(", {}s left", left) : fmt::format(", {} left", duration_text(left));
  }
  const auto slowest = std::ranges::max_element(running_, {}, [&](const auto& each) {
    return std::pair(lateness(each.first, now - each.second), now - each.second);
  });
  if (slowest == running_.end()) return text;
  const auto [index, started] = *slowest;
  const bool is_late = lateness(index, now - started) > 0;
  return fmt::format(
      "{} | {}{} {}", text, duration_text(now - started),
      is_late ? fmt::format(" (usually {})", duration_text(pasts_[index].seconds)) : "",
      label(tests_[index]));
}

}  // namespace assay
