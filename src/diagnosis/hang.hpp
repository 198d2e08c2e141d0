// Looks into a test whose time is up, before it is ended.
#pragma once

#include <sys/types.h>

#include "model/difference.hpp"
#include "model/settings.hpp"

namespace assay {

// The tree of the processes that `leader` started, and the stacks of their threads. Sources are
// sought from `places`. It leaves them stopped.
std::vector<Difference> inspect_hang(pid_t leader, const Texts& places);

}  // namespace assay
