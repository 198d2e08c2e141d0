// The flags for DDTT scripts.
#pragma once

#include "cli/commands.hpp"
#include "suite/layer.hpp"

namespace assay::cli {

class DdttFlags {
 public:
  void declare(CLI::App& app);
  // For the commands that read scripts and do not run them.
  void declare_lib_path(CLI::App& app);

  // Call it after parsing. Throws Error for a bad value.
  Layer layer() const;

 private:
  std::vector<std::string> lib_path_;
  std::string log_dir_;
  std::vector<std::string> answers_;
  std::vector<std::string> writable_;
  bool no_log_passes_ = false;
};

}  // namespace assay::cli
