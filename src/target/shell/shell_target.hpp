// A machine that has only a POSIX shell and the usual tools, and shares no files with this one.
#pragma once

#include <memory>

#include "target/target.hpp"

namespace assay {

struct Login {
  std::string name;
  Command command;     // it takes a script for sh as one more argument
  std::string folder;  // for the scratch folder; empty for the usual places
  double patience = 0;
  std::size_t slots = 0;  // 0: as many as it has cores
};

// Throws Error with just the cause.
std::unique_ptr<Target> log_in(const Login& login, const std::stop_token& stop);

// The lines of `now` that were not in `before`, where both are all that `dmesg` printed.
std::string new_log_lines(std::string_view before, std::string_view now);

}  // namespace assay
