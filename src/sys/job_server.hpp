// GNU make's jobserver, through which all the programs under one `make -j N` share its N slots.
#pragma once

#include <memory>
#include <stop_token>

#include "model/settings.hpp"
#include "sys/fd.hpp"

namespace assay {

class JobServer {
 public:
  // Null unless a make offers one to this process.
  static std::unique_ptr<JobServer> offered();

  JobServer(Fd tokens, std::size_t slots);

  std::size_t slots() const { return slots_; }  // 0 if make does not say

  class Slot {
   public:
    // Waits for one to be free. It holds none if a stop is requested first.
    Slot(const JobServer& server, const std::stop_token& stop);
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot();

   private:
    int home_ = -1;
    char token_ = 0;
  };

 private:
  Fd tokens_;
  Pipe own_;  // holds a token for the slot in which make started assay
  std::size_t slots_;
};

// Unsets the variables through which a make speaks to the makes below it.
EnvChanges outside_make();

// Takes from MAKEFLAGS the flags with which a make ignores errors, or only pretends to build.
EnvChanges with_strict_make();

// If a make started assay, no process that assay starts from now on can tell. Call it before any
// thread starts, and after JobServer::offered().
void hide_make();

}  // namespace assay
