// The limit that control groups, of version 1 or 2, put on this process's processor time.
#pragma once

#include <optional>
#include <string>

namespace assay {

// The least quota of this process's group and of those above it, in cores, rounded up. Nothing if
// none of them has one. `root` stands before every path that is read.
std::optional<std::size_t> cgroup_cores(const std::string& root = {});

}  // namespace assay
