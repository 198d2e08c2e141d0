// What /proc says of a living process: what it is, and what it waits for.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace assay {

// Its arguments, shortened.
std::string command_line_of(pid_t process);
// The name of its program's file.
std::string program_name_of(pid_t process);
pid_t parent_of(pid_t process);  // 0 if it is gone
std::vector<pid_t> threads_of(pid_t process);

struct Waiting {
  std::string text;  // such as "reads from a pipe"
  bool explains_all =
      false;         // it sleeps, or waits for another process: a system's tool needs no stack
  std::string pipe;  // the pipe that it reads or writes, as /proc names it; may be empty
};

Waiting waiting_of(pid_t process, pid_t thread);

bool holds_open(pid_t process, const std::string& pipe);

}  // namespace assay
