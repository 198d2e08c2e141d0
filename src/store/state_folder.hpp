// The state folder: the history, and a numbered folder with the outputs of each recent run.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "sys/fd.hpp"

namespace assay {

inline constexpr std::string_view default_state_folder = ".assay";

// The folder of the run that is starting. Making one removes the oldest of runs that have ended.
// Call make_untracked_folder() first.
class RunFolder {
 public:
  // Its number is above `last_number`. `kept` counts this folder too. If the state folder cannot be
  // written, it falls back on a temporary one and sets warning().
  RunFolder(const std::string& state_folder, std::uint64_t last_number, std::size_t kept);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::string& path() const { return path_; }
  const std::string& warning() const { return warning_; }
  std::uint64_t number() const { return number_; }  // 0 for a temporary one

  // Leaves a temporary folder in place, because the report points into it.
  void keep() { temporary_ = false; }

 private:
  void create_in(const std::string& state_folder, std::uint64_t last_number, std::size_t kept);

  std::string path_;
  std::string warning_;
  std::uint64_t number_ = 0;
  Fd lock_;                    // held while the run lasts
  std::future<void> pruning_;  // no test need wait for large outputs to be removed
  bool temporary_ = false;
};

// The runs that still have their outputs, newest first.
std::vector<std::uint64_t> runs_with_outputs(const std::string& state_folder);

bool is_running(const std::string& state_folder, std::uint64_t run);

}  // namespace assay
