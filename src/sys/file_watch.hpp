// Finds out which files some processes look at, so that what they print can be kept until one of
// those files changes. It works through a seccomp listener, which needs no rights.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace assay {

struct SeenFile {
  std::string path;
  bool opened = false;  // else only its name was looked up
  std::string state;    // as it was then

  bool has_changed() const;
};

// Calls `action` in another thread, and watches the processes that it starts. Files that they only
// write, those of the kernel, and paths within `ignored` are left out. There is no answer if the
// system forbids the watch, if a process used the network, or if a file had only just been written.
std::optional<std::vector<SeenFile>> files_seen_during(const std::function<void()>& action,
                                                       const std::vector<std::string>& ignored);

}  // namespace assay
