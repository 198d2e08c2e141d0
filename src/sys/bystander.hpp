// An idle process in assay's process group. It tells a signal that was sent to the whole group, as
// Ctrl-C is, from one that was sent to assay alone.
#pragma once

#include <sys/types.h>

#include "sys/fd.hpp"

namespace assay {

// It forks, so make it before any thread.
class Bystander {
 public:
  Bystander();
  Bystander(const Bystander&) = delete;
  Bystander& operator=(const Bystander&) = delete;
  ~Bystander();

  // Waits a moment to be sure.
  bool was_hit() const { return becomes_readable(line_.get(), 200); }

 private:
  pid_t pid_ = -1;
  Fd line_;  // each side sees it close when the other ends
};

}  // namespace assay
