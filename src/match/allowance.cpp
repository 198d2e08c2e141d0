#include "match/allowance.hpp"

#include <fmt/format.h>

#include <ctime>
#include <utility>

#include "model/diagnostic.hpp"
#include "model/text.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

constexpr double base_seconds = 10;
constexpr double seconds_per_mebibyte = 2;

thread_local RegexAllowance* current_allowance = nullptr;

double thread_seconds() {
  timespec used{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

}  // namespace

RegexAllowance::RegexAllowance(std::uint64_t bytes)
    : outer_(std::exchange(current_allowance, this)),
      seconds_(base_seconds + seconds_per_mebibyte * static_cast<double>(bytes) / mebibyte),
      looked_at_(unix_time()) {}

RegexAllowance::~RegexAllowance() { current_allowance = outer_; }

bool RegexAllowance::is_spent() {
  RegexAllowance* own = current_allowance;
  if (own == nullptr) return false;
  if (const std::int64_t now = unix_time(); std::exchange(own->looked_at_, now) != now) {
    if (own->start_ == 0) own->start_ = thread_seconds();
    own->spent_ = thread_seconds() - own->start_ > own->seconds_;
  }
  return own->spent_;
}

void RegexAllowance::require_left() {
  if (!is_spent()) return;
  throw Error(
      fmt::format("the patterns are over the limit on regex work, {:.0f}s for this much text",
                  current_allowance->seconds_));
}

}  // namespace assay
