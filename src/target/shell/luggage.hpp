// The files that have been copied to a bare target. Each goes there once.
#pragma once

#include <set>

#include "target/shell/path_map.hpp"
#include "target/shell/talk.hpp"

namespace assay {

class Luggage {
 public:
  // Copies what the errand needs and the target lacks. Throws Error if that fails.
  void bring(const Errand& errand, const PathMap& map, ShellTalk& talk,
             const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::set<std::string> there_;  // a folder is here if all in it is
  std::set<SharedPaths> lists_;
};

}  // namespace assay
