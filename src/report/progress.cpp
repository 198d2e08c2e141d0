#include "report/progress.hpp"

#include <algorithm>
#include <cmath>

#include "report/result_view.hpp"

namespace assay {

void Progress::finished(std::size_t index, Status status) {
  running_.erase(index);
  tally_.add(status);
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
  const auto slowest = std::ranges::min_element(
      running_, [](const auto& a, const auto& b) { return a.second < b.second; });
  if (slowest != running_.end()) {
    text += fmt::format(" | {} {}", duration_text(now - slowest->second),
                        label(tests_[slowest->first]));
  }
  return text;
}

}  // namespace assay
