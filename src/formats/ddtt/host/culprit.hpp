// Marks, in the ledger, the thread that crashes or calls exit.
#pragma once

#include <csignal>
#include <vector>

#include "formats/ddtt/protocol/ledger.hpp"

namespace assay::ddtt {

// Call it before loading libraries, so that those with signal handlers of their own keep them.
void watch_for_crashes();

// Call it after loading libraries, so that their exit handlers do not run under working threads.
void watch_for_exit();

// While it lives, this thread answers for `activity`.
class Suspect {
 public:
  explicit Suspect(Activity& activity);
  Suspect(const Suspect&) = delete;
  Suspect& operator=(const Suspect&) = delete;
  ~Suspect();

 private:
  std::vector<char> stack_;  // for the handler, since the crash may be a stack overflow
  stack_t former_stack_{};
};

}  // namespace assay::ddtt
