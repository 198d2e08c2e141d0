// A long command, such as a build, whose output goes to a log.
#pragma once

#include "model/difference.hpp"
#include "sys/process.hpp"

namespace assay {

struct CommandFailure {
  std::string reason;  // "exited with 2"
  Excerpt log;
};

// Nothing if it succeeded. Throws Error if it was stopped.
std::optional<CommandFailure> run_logged(const Command& command, const std::string& log,
                                         const Limits& limits);

}  // namespace assay
