// A process that assay started, and the process group that it leads.
#pragma once

#include <sys/types.h>

#include "model/cost.hpp"
#include "sys/command.hpp"
#include "sys/fd.hpp"

namespace assay {

// Throws if the system withholds what every Child needs, so that one error stands for all tests.
void require_pidfds();

// Whether it has a handler for that signal just now.
bool catches_signal(pid_t process, int signal);

class Child {
 public:
  // `out` and `err` become its standard output and error. `in`, if given, replaces the command's
  // input.
  Child(const Command& command, int out, int err, int in = -1);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();  // kills it if it has not been reaped

  pid_t id() const { return pid_; }

  // Becomes readable when the process has ended.
  int fd() const { return pidfd_.get(); }

  // Waits for the process, and returns its wait status.
  int reap();
  bool reaped() const { return reaped_; }
  // After reap().
  const Cost& cost() const { return cost_; }

  // After reap(): whether it left processes in its group.
  bool group_lives() const;

  void signal(int signal) const;
  bool catches(int signal) const { return catches_signal(pid_, signal); }

 private:
  bool has_adopted_members() const;

  pid_t pid_ = 0;
  Fd pidfd_;
  bool reaped_ = false;
  Cost cost_;
};

}  // namespace assay
