// A thread that waits in a system call, and what its arguments point to.
#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <optional>
#include <span>
#include <string>

#include "sys/fd.hpp"

namespace assay {

// Each of these gives nothing if the call is bound to fail, and throws Error if the thread is
// closed to assay. The message then says what the process did, as a Footprint's doubt does.
class Caller {
 public:
  explicit Caller(const seccomp_notif& request) : request_(request) {}

  pid_t thread() const { return static_cast<pid_t>(request_.pid); }
  std::uint64_t argument(int index) const { return request_.data.args[index]; }
  int number(int index) const { return static_cast<int>(argument(index)); }

  bool read(std::uint64_t address, std::span<char> buffer) const;
  std::optional<std::string> text(int index) const;

  // Where a descriptor leads. AT_FDCWD is the working folder.
  std::optional<std::string> path_of(int descriptor) const;
  // The text at this argument, from that folder. An empty one names no file.
  std::optional<std::string> path(int index, int folder) const;

  // Closed if it cannot be had.
  Fd copy_of(int descriptor) const;

 private:
  const seccomp_notif& request_;
};

// A field of a thread's status in /proc, such as "PPid". 0 if it cannot be read.
pid_t id_in_status(pid_t thread, std::string_view field);

}  // namespace assay
