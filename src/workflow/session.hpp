// One `assay run`: runs the tests, and feeds the reports and the store.
#pragma once

#include "formats/acceptance.hpp"

namespace assay {

struct SessionOptions {
  std::size_t jobs = 1;
  bool verbose = false;
  bool fail_fast = false;
  bool interactive = false;
  bool show_windows = false;
  std::optional<AcceptAs> accept;
  std::string state_folder;
  std::string json;  // a path, "-" or empty
  // Flags to repeat in the commands that the report suggests, each with a space before it.
  std::string rerun_flags;
  std::string accept_flags;
};

// Returns the exit code.
int run_session(std::span<const Test> tests, const SessionOptions& options);

}  // namespace assay
