// Reads the stacks of a process whose threads are stopped under ptrace.
#pragma once

#include <sys/types.h>

#include <compare>
#include <memory>

#include "model/difference.hpp"

struct Dwfl;

namespace assay {

struct CallChain {
  std::vector<std::uint64_t> addresses;  // the innermost first; each lies within its call
  std::size_t in_handler = 0;            // how many of them are those of a signal's handler

  auto operator<=>(const CallChain&) const = default;
};

// Only the thread that traces the process may use it.
class Unwinder {
 public:
  // Throws Error, with the reason.
  explicit Unwinder(pid_t process);

  CallChain chain_of(pid_t thread) const;
  // Not yet shortened. Past `deadline`, a run_time(), no more frames are looked up.
  Stack stack_of(const CallChain& chain, double deadline) const;

 private:
  std::shared_ptr<Dwfl> session_;
};

}  // namespace assay
