// The state folder: a numbered folder for each recent run, with its results and outputs.
#pragma once

#include <future>
#include <string>
#include <vector>

#include "sys/fd.hpp"

namespace assay {

inline constexpr std::string_view default_state_folder = ".assay";
inline constexpr std::size_t kept_runs = 10;

// The folder of the run that is starting. Making one removes the oldest runs that have ended.
class RunFolder {
 public:
  // If the state folder cannot be written, it falls back on a temporary one and sets warning().
  explicit RunFolder(const std::string& state_folder);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::string& path() const { return path_; }
  const std::string& warning() const { return warning_; }
  const Fd& results_file() const { return results_; }

  // Leaves a temporary folder in place, because the report points into it.
  void keep() { temporary_ = false; }

 private:
  void create_in(const std::string& state_folder);

  std::string path_;
  std::string warning_;
  Fd results_;                 // locked while the run lasts
  std::future<void> pruning_;  // no test need wait for large outputs to be removed
  bool temporary_ = false;
};

// The results files of the stored runs, newest first.
std::vector<std::string> stored_runs(const std::string& state_folder);

}  // namespace assay
