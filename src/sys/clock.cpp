#include "sys/clock.hpp"

#include <chrono>
#include <mutex>
#include <optional>
#include <thread>

namespace assay {
namespace {

struct {
  std::mutex mutex;
  double lost = 0;
  std::optional<double> paused_at;
} pauses;

double steady_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

double run_time() {
  const std::scoped_lock lock(pauses.mutex);
  return pauses.paused_at.value_or(steady_seconds()) - pauses.lost;
}

void pause_run_time() {
  const std::scoped_lock lock(pauses.mutex);
  pauses.paused_at = steady_seconds();
}

void resume_run_time() {
  const std::scoped_lock lock(pauses.mutex);
  if (pauses.paused_at) pauses.lost += steady_seconds() - *pauses.paused_at;
  pauses.paused_at.reset();
}

void sleep_seconds(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

}  // namespace assay
