#include "sys/clock.hpp"

#include <fmt/chrono.h>

#include <array>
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

std::int64_t unix_time() { return std::time(nullptr); }

std::string local_time(std::int64_t unix_time, const char* format) {
  std::tm parts{};
  localtime_r(&unix_time, &parts);
  std::array<char, 64> text{};
  return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

std::string utc_time(std::int64_t unix_time) {
  return fmt::format("{:%FT%T}Z", fmt::gmtime(unix_time));
}

std::int64_t parse_utc_time(const std::string& text) {
  std::tm parts{};
  return strptime(text.c_str(), "%FT%TZ", &parts) != nullptr ? timegm(&parts) : 0;
}

void sleep_seconds(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

}  // namespace assay
