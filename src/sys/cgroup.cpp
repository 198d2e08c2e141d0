#include "sys/cgroup.hpp"

#include <algorithm>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

enum class Version { one, two };

bool lists_cpu(std::string_view names) {
  return std::ranges::count(split_words(names, ","), "cpu") != 0;
}

// From the lines NUMBER:CONTROLLERS:PATH of /proc/self/cgroup. Version 2's names no controller.
std::optional<std::string_view> own_group(std::string_view groups, Version version) {
  for (std::string_view line : split_words(groups, "\n")) {
    line.remove_prefix(line.find(':') + 1);
    const std::string_view controllers = line.substr(0, line.find(':'));
    line.remove_prefix(controllers.size());
    const bool wanted = version == Version::one ? lists_cpu(controllers) : controllers.empty();
    if (wanted && consume(line, ":")) return line;
  }
  return std::nullopt;
}

// mountinfo writes a space and a backslash in octal.
std::string unescaped(std::string_view path) {
  return replace_all(replace_all(path, "\\040", " "), "\\134", "\\");
}

// Version 2 has "QUOTA PERIOD" in one file, and version 1 a file for each. "max" or -1 is no quota.
std::optional<std::size_t> cores_of(const std::string& folder, Version version) {
  const std::string text = version == Version::two
                               ? text_if_readable(folder + "/cpu.max")
                               : text_if_readable(folder + "/cpu.cfs_quota_us") +
                                     text_if_readable(folder + "/cpu.cfs_period_us");
  std::vector<std::string_view> words = split_words(text);
  if (words.size() != 2) return std::nullopt;
  const std::uint64_t quota = consume_number(words[0]).value_or(0);
  const std::uint64_t period = consume_number(words[1]).value_or(0);
  if (quota == 0 || period == 0) return std::nullopt;
  return 1 + ((quota - 1) / period);
}

}  // namespace

std::optional<std::size_t> cgroup_cores(const std::string& root) {
  const std::string groups = text_if_readable(root + "/proc/self/cgroup");
  const std::string mounts = text_if_readable(root + "/proc/self/mountinfo");
  std::optional<std::size_t> least;
  for (const std::string_view line : split_words(mounts, "\n")) {
    // ID PARENT DEVICE TOP-GROUP MOUNT-POINT ... - TYPE SOURCE OPTIONS
    const Version version = contains(line, " - cgroup2 ") ? Version::two : Version::one;
    if (version == Version::one && !contains(line, " - cgroup ")) continue;
    const std::vector<std::string_view> fields = split_words(line, " ");
    if (fields.size() < 5 || (version == Version::one && !lists_cpu(fields.back()))) continue;
    const std::optional<std::string_view> group = own_group(groups, version);
    // A container may see only its own part of the tree.
    const std::string top = unescaped(fields[3]);
    if (!group || !is_within(*group, top)) continue;

    std::string folder = root + unescaped(fields[4]);
    const auto heed = [&] {
      if (const auto cores = cores_of(folder, version))
        least = std::min(*cores, least.value_or(SIZE_MAX));
    };
    heed();
    for (const std::string_view name : split_words(group->substr(top.size()), "/")) {
      folder = join(folder, name);
      heed();
    }
  }
  return least;
}

}  // namespace assay
