// A small process that ends the tests if assay itself is killed, which no handler could do.
#pragma once

#include <sys/types.h>

#include "sys/fd.hpp"

namespace assay {

// It forks, so make it before any thread.
class Warden {
 public:
  Warden();
  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;
  ~Warden();

  // Until it has closed its files, what kills assay could kill it too.
  void await_readiness();

 private:
  pid_t pid_ = -1;
  Fd lifeline_;  // the warden acts when this closes
  Fd ready_;
};

}  // namespace assay
