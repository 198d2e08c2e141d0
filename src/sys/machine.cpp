#include "sys/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>

#include "sys/file.hpp"
#include "sys/roster.hpp"

namespace assay {

std::size_t usable_cores() {
  cpu_set_t allowed;
  std::size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  // "QUOTA PERIOD", or "max PERIOD" if there is no limit.
  if (const Fd file = open_if_present("/sys/fs/cgroup/cpu.max")) {
    const std::string text = read_all(file.get(), "cpu.max");
    std::string_view rest = text;
    const auto quota = consume_number(rest);
    const auto period = consume(rest, " ") ? consume_number(rest) : std::nullopt;
    if (quota && period) cores = std::min(cores, (*quota + *period - 1) / *period);
  }
  return cores;
}

void allow_open_files(std::size_t more) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur += std::min<rlim_t>(more, files.rlim_max - files.rlim_cur);
  setrlimit(RLIMIT_NOFILE, &files);
}

std::size_t most_parallel_tests() {
  constexpr std::size_t kept_for_assay = 16;
  constexpr std::size_t per_test = 7;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const std::size_t spare = files.rlim_cur - std::min(files.rlim_cur, kept_for_assay);
  return std::clamp<std::size_t>(spare / per_test, 1, Roster::capacity / 2);
}

}  // namespace assay
