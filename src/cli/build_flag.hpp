// `--build [COMMAND]`.
#pragma once

#include <CLI/CLI.hpp>

#include "session/building.hpp"

namespace assay {

class BuildFlag {
 public:
  void declare(CLI::App& app);

  // Call these after parsing. In `--build tests/`, the word after the flag is no command.
  std::vector<std::string> take_paths();
  BuildRequest request() const { return {option_->count() != 0, command_}; }

 private:
  const CLI::Option* option_ = nullptr;
  std::string command_;
};

}  // namespace assay
