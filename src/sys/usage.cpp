#include "sys/usage.hpp"

#include <atomic>
#include <cmath>

#include "sys/clock.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

// A child starts in assay's memory, and the kernel counts the peak of that as the child's too.
bool may_be_own_peak(std::uint64_t kib) {
  constexpr std::uint64_t slack = 1024;  // the kernel's counters lag
  static std::atomic<std::uint64_t> own = 0;
  if (kib > own) own = number_after("\nVmHWM:", "/proc/self/status") + slack;
  return kib <= own;
}

float seconds_in(const timeval& time) {
  return static_cast<float>(time.tv_sec) + (static_cast<float>(time.tv_usec) / 1e6F);
}

}  // namespace

std::uint64_t number_after(std::string_view key, const std::string& path) {
  const std::string text = text_if_readable(path);
  const std::size_t at = text.find(key);
  std::string_view rest =
      at == std::string::npos ? "" : trim_left(std::string_view(text).substr(at + key.size()));
  return consume_number(rest).value_or(0);
}

Cost cost_of(const rusage& usage) {
  const auto peak = static_cast<std::uint32_t>(usage.ru_maxrss);
  return {seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime), peak, may_be_own_peak(peak)};
}

std::uint64_t kills_for_memory(double most_seconds) {
  static std::atomic<std::uint64_t> count = 0;
  static std::atomic<double> counted_at = -HUGE_VAL;
  if (const double now = run_time(); now >= counted_at + most_seconds) {
    count = number_after("\noom_kill ", "/proc/vmstat");
    counted_at = now;
  }
  return count;
}

void keep_cores_out_of_folders() {
  rlimit limit{};
  if (getrlimit(RLIMIT_CORE, &limit) != 0 || limit.rlim_cur == 0) return;
  // These start a folder of the system's, a program, or a socket.
  if (text_if_readable("/proc/sys/kernel/core_pattern").find_first_of("/|@") == 0) return;
  limit.rlim_cur = 0;
  setrlimit(RLIMIT_CORE, &limit);
}

}  // namespace assay
