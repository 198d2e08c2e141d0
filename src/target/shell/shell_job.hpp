// One process on a bare target, from its start until its outputs are home.
#pragma once

#include "target/shell/path_map.hpp"
#include "target/shell/talk.hpp"

namespace assay {

// What a login has found out about its machine.
struct ShellFacts {
  std::string name;
  std::string top;             // the scratch folder
  bool names_signals = false;  // its shell prints a message if a signal ends a process
};

struct ShellJob {
  ShellTalk& talk;
  const ShellFacts& facts;
  const Errand& errand;
  const PathMap& map;
  std::size_t number = 0;
  std::size_t slot = 0;
};

Ending run_shell_job(const ShellJob& job, const Streams& streams, const Limits& limits);

}  // namespace assay
