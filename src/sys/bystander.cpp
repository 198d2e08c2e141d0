#include "sys/bystander.hpp"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace assay {

Bystander::Bystander() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw_errno("make", "a pipe");
  line_ = Fd(ends[0]);
  const Fd other(ends[1]);
  pid_ = fork();
  if (pid_ < 0) throw_errno("start", "a process");
  if (pid_ != 0) return;
  std::signal(SIGINT, SIG_DFL);
  dup2(other.get(), STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  becomes_readable(STDIN_FILENO, -1);
  _exit(0);
}

Bystander::~Bystander() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

}  // namespace assay
