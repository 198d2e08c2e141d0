#include "sys/machine.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>

#include <malloc.h>
#include <sys/utsname.h>
#include "sys/cgroup.hpp"
#include "sys/roster.hpp"

namespace assay {

std::size_t usable_cores() {
  static const std::size_t usable = [] {
    cpu_set_t allowed;
    const std::size_t cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    return std::min(cores, cgroup_cores().value_or(cores));
  }();
  return usable;
}

void release_free_memory() { malloc_trim(0); }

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

std::string own_architecture() {
  utsname system{};
  uname(&system);
  return system.machine;
}

}  // namespace assay
