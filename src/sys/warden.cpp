#include "sys/warden.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "sys/child.hpp"
#include "sys/clock.hpp"
#include "sys/process.hpp"
#include "sys/roster.hpp"

namespace assay {
namespace {

void await_close(int pipe) {
  char byte = 0;
  while (read(pipe, &byte, 1) < 0 && errno == EINTR) {
  }
}

[[noreturn]] void keep_watch(const Roster& roster, int lifeline) {
  // Its own group and name, so that it survives a signal to all of assay's group, or to all that is
  // called assay. It must not keep anyone waiting on assay's output either.
  setpgid(0, 0);
  prctl(PR_SET_NAME, "warden");
  dup2(lifeline, STDIN_FILENO);
  closefrom(STDOUT_FILENO);
  await_close(STDIN_FILENO);

  std::vector<pid_t> pids = roster.all();
  for (const pid_t pid : pids) signal_family(pid, SIGTERM);
  // Forget each one as it goes, so that no id is signalled after it could have been reused.
  const double deadline = run_time() + kill_grace / 2;
  while (!pids.empty() && run_time() < deadline) {
    sleep_seconds(0.005);
    std::erase_if(pids, [](pid_t pid) { return kill(-pid, 0) != 0 && kill(pid, 0) != 0; });
  }
  for (const pid_t pid : pids) signal_family(pid, SIGKILL);
  _exit(0);
}

}  // namespace

Warden::Warden() {
  const Roster& roster = Roster::instance();
  Pipe pipe = make_pipe();
  Pipe ready = make_pipe();
  pid_ = fork();
  if (pid_ < 0) throw_errno("start", "a process");
  if (pid_ == 0) keep_watch(roster, pipe.read.get());
  lifeline_ = std::move(pipe.write);
  ready_ = std::move(ready.read);
}

void Warden::await_readiness() {
  await_close(ready_.get());
  ready_.close();
}

Warden::~Warden() {
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

}  // namespace assay
