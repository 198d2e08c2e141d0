#include "support/claim.hpp"

#include <sys/file.h>
#include <sys/sysmacros.h>

#include <fstream>
#include <map>
#include <mutex>

namespace devices {
namespace {

namespace fs = std::filesystem;

// A loop device takes no lock on what it serves.
void refuse_if_looped(const std::string& path) {
  std::error_code ignored;
  for (const fs::directory_entry& disk : fs::directory_iterator("/sys/block", ignored)) {
    if (fs::equivalent(first_line_of(disk.path() / "loop/backing_file"), path, ignored))
      fail(path, "it is in use as " + disk.path().filename().string(), EBUSY);
  }
}

Claim new_claim(const std::string& path, const struct stat& status) {
  refuse_if_looped(path);
  // The kernel gives a block device to one exclusive holder, and a mount is such a holder.
  if (S_ISBLK(status.st_mode)) return std::make_shared<File>(path, O_RDONLY | O_EXCL | O_NONBLOCK);
  // Programs lock in one of two ways. QEMU uses the second.
  auto file = std::make_shared<File>(path, O_RDWR | O_NONBLOCK);
  struct flock whole{};
  whole.l_type = F_WRLCK;
  if (flock(file->fd(), LOCK_EX | LOCK_NB) != 0 || fcntl(file->fd(), F_OFD_SETLK, &whole) != 0)
    fail(path, "another program has locked it", EBUSY);
  return file;
}

}  // namespace

Claim claim(const std::string& path) {
  struct Held {
    Claim claim;
    std::size_t holders = 0;
  };
  // Never destroyed, since handles that a script leaves open let go only at exit.
  static auto& mutex = *new std::mutex;
  static auto& claims = *new std::map<std::pair<dev_t, ino_t>, Held>;

  const struct stat status = status_of(path);
  const auto key = S_ISBLK(status.st_mode) ? std::pair(status.st_rdev, ino_t{0})
                                           : std::pair(status.st_dev, status.st_ino);
  const std::scoped_lock lock(mutex);
  Held& held = claims[key];
  if (held.holders == 0) held.claim = new_claim(path, status);
  ++held.holders;
  // It closes under the lock, or a thread that comes just then would find the device busy.
  return {held.claim.get(), [&held](const File* /*file*/) {
            const std::scoped_lock letting_go(mutex);
            if (--held.holders == 0) held.claim.reset();
          }};
}

std::vector<Claim> claim_disks_below(const fs::path& folder) {
  std::vector<Claim> claims;
  if (!fs::exists(folder)) return claims;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().parent_path().filename() == "block")
      claims.push_back(claim("/dev" / entry.path().filename()));
  }
  return claims;
}

fs::path sysfs_folder(const struct stat& node) {
  return fs::path(S_ISBLK(node.st_mode) ? "/sys/dev/block" : "/sys/dev/char") /
         (std::to_string(major(node.st_rdev)) + ":" + std::to_string(minor(node.st_rdev)));
}

std::string first_line_of(const fs::path& file) {
  std::ifstream stream(file);
  std::string line;
  std::getline(stream, line);
  return line;
}

}  // namespace devices
