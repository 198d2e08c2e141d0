#include "target/target.hpp"

#include <cmath>

#include "sys/clock.hpp"

namespace assay {

LimitWatch::LimitWatch(const Limits& limits)
    : limits_(limits), deadline_(limits.timeout > 0 ? run_time() + limits.timeout : HUGE_VAL) {}

std::optional<Ending::Kind> LimitWatch::passed_limit(std::uint64_t output_size) {
  if (limits_.on_tick) limits_.on_tick();
  if (limits_.new_deadline != nullptr) deadline_ = limits_.new_deadline->value_or(deadline_);
  if (limits_.stop.stop_requested()) return Ending::Kind::stopped;
  if (output_size > limits_.max_output) return Ending::Kind::flooded;
  if (run_time() >= deadline_) return Ending::Kind::timed_out;
  return std::nullopt;
}

}  // namespace assay
