// The seccomp filter that hands the watched calls to a listener.
#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>

#include <vector>

#include "sys/fd.hpp"
#include "trace/calls.hpp"

namespace assay {

struct CallListener {
  Fd fd;
  bool loses_rights = false;   // setuid programs run without theirs
  bool waits_killably = true;  // once it has a call, only a fatal signal ends the caller's wait
};

class CallFilter {
 public:
  // Throws Error if this system cannot trace.
  static const CallFilter& instance();

  // For this thread and all that it starts, for good. Throws Error if the system forbids it.
  CallListener install() const;

  // Null for a call of another architecture.
  const WatchedCall* call_of(const seccomp_data& data) const;

 private:
  CallFilter();

  std::uint32_t architecture_ = 0;
  std::vector<sock_filter> code_;
  std::vector<const WatchedCall*> calls_;  // by number
};

}  // namespace assay
