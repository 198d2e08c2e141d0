// `assay run --watch`.
#pragma once

#include <functional>
#include <span>

#include "sys/tree_watch.hpp"

namespace assay {

// Gets the files that changed, or none at first. Returns an exit code.
using WatchedRun = std::function<int(std::span<const std::string> changed)>;

// Calls `run` at once and after each change, until a signal ends it. Each call is in a process of
// its own, from which this function returns too, so that every run starts as fresh as the first.
// If `build` is given it comes first, and `run` is called only if it returns 0.
int watch(TreeWatch& tree, const std::function<int()>& build, const WatchedRun& run);

}  // namespace assay
