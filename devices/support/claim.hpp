// Keeps the rest of the machine off a device while a script writes to it.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "support/file.hpp"

namespace devices {

// Held until its last holder lets go. The threads of one script share it.
using Claim = std::shared_ptr<const File>;

// For a block device, an image file or a character device. Fails with EBUSY if it is mounted, a
// partition of it is, or another program holds it.
Claim claim(const std::string& path);

// Every disk that lies below this folder of sysfs.
std::vector<Claim> claim_disks_below(const std::filesystem::path& folder);

// "/sys/dev/block/8:0"
std::filesystem::path sysfs_folder(const struct stat& node);

// Empty if it cannot be read.
std::string first_line_of(const std::filesystem::path& file);

}  // namespace devices
