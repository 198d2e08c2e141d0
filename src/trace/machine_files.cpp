#include "trace/machine_files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include <algorithm>
#include <array>

#include "sys/path.hpp"

namespace assay {
namespace {

// Libraries and interpreters read these as they start, to learn the size and kind of the machine.
constexpr auto read_in_passing = std::to_array<std::string_view>(
    {"/proc/cgroups", "/proc/cpuinfo", "/proc/filesystems", "/proc/meminfo", "/proc/self",
     "/proc/stat", "/proc/sys/crypto/fips_enabled", "/proc/sys/kernel/cap_last_cap",
     "/proc/sys/kernel/ngroups_max", "/proc/sys/kernel/osrelease", "/proc/sys/kernel/random",
     "/proc/sys/net/core/somaxconn", "/proc/sys/vm/mmap_min_addr", "/proc/sys/vm/overcommit_memory",
     "/proc/version", "/sys/devices/system/cpu", "/sys/fs/cgroup",
     "/sys/kernel/mm/transparent_hugepage"});

// The numbers are those of the kernel's devices.txt.
bool is_character_device(const FileStatus& status, unsigned major_number,
                         std::initializer_list<unsigned> minor_numbers) {
  return S_ISCHR(status.mode) && major(status.device) == major_number &&
         std::ranges::count(minor_numbers, minor(status.device)) != 0;
}

}  // namespace

std::string doubt_about_kernel_file(std::string_view path, bool writes) {
  const auto holds_it = [&](std::string_view place) { return is_within(path, place); };
  if (writes ? holds_it("/proc/self") : std::ranges::any_of(read_in_passing, holds_it)) return {};
  return fmt::format("{} the kernel's {}", writes ? "wrote" : "read", path);
}

std::string doubt_about_device(std::string_view path, const FileStatus& status) {
  // null, zero, full, random and urandom; then tty, which is the test's own if it opens at all.
  const bool is_harmless =
      is_character_device(status, 1, {3, 5, 7, 8, 9}) || is_character_device(status, 5, {0});
  return is_harmless ? "" : fmt::format("used the device {}", path);
}

bool reveals_tracing(std::string_view path) { return path == "/proc/self/status"; }

bool is_terminal_maker(const FileStatus& status) { return is_character_device(status, 5, {2}); }

bool is_pseudo_terminal(const FileStatus& status) {
  return S_ISCHR(status.mode) && major(status.device) >= 136 && major(status.device) <= 143;
}

}  // namespace assay
