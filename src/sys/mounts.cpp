#include "sys/mounts.hpp"

#include <mntent.h>
#include <sys/mount.h>

#include <array>
#include <memory>
#include <ranges>
#include <vector>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::vector<std::string> mounts_within(const std::string& folder) {
  const std::unique_ptr<FILE, int (*)(FILE*)> table(setmntent("/proc/self/mounts", "re"),
                                                    endmntent);
  std::vector<std::string> places;
  mntent mount{};
  std::array<char, 16384> text{};
  while (table && getmntent_r(table.get(), &mount, text.data(), text.size()) != nullptr) {
    if (is_within(mount.mnt_dir, folder)) places.emplace_back(mount.mnt_dir);
  }
  return places;
}

}  // namespace

void remove_unmounted(const std::string& folder) {
  const std::vector<std::string> places = mounts_within(folder);
  for (const std::string& place : std::views::reverse(places))
    umount2(place.c_str(), MNT_DETACH | UMOUNT_NOFOLLOW);
  if (places.empty() || mounts_within(folder).empty()) remove_tree(folder);
}

}  // namespace assay
