// What the command line says about how a run's tests are run. The flags are parsed into this, and
// the scheduler, the workers and the formats all read that one value.
#pragma once

#include <string>

namespace assay {

struct RunOptions {
  std::size_t jobs = 1;
  bool jobs_given = false;
  std::size_t repeat = 1;  // if above 1, nothing is retried
  bool fail_fast = false;
  bool verbose = false;
  bool interactive =
      false;  // tests get the terminal's input, and their output is shown as it comes
  bool show_windows = false;  // on the user's display
  std::string state_folder;
};

inline const RunOptions default_run_options;

}  // namespace assay
