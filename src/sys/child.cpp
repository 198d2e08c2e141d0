#include "sys/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <system_error>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/roster.hpp"
#include "sys/spawn.hpp"
#include "sys/usage.hpp"

namespace assay {
namespace {

int null_device() {
  static const Fd device = [] {
    Fd opened(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!opened) throw_errno("open", "/dev/null");
    return opened;
  }();
  return device.get();
}

Fd open_pidfd(pid_t pid) { return Fd(static_cast<int>(syscall(SYS_pidfd_open, pid, 0))); }

[[noreturn]] void throw_pidfd_error(std::string_view process, int error) {
  // A container's filter chooses the error for a call that it does not know.
  if (error != ENOSYS && error != EPERM && error != EACCES) throw_errno("watch", process, error);
  throw Error(
      fmt::format("cannot watch processes: the system call pidfd_open failed ({}). assay needs "
                  "Linux 5.3 or later, and in a container a seccomp profile that allows this call",
                  std::generic_category().message(error)));
}

}  // namespace

void require_pidfds() {
  if (!open_pidfd(getpid())) throw_pidfd_error("processes", errno);
}

Child::Child(const Command& command, int out, int err, int in) {
  Fd input;
  if (in < 0 && command.input == "/dev/null") {
    in = command.terminal ? out : null_device();
  } else if (in < 0 && !command.input.empty()) {
    input = open_to_read(command.input);
    in = input.get();
    fcntl(in, F_SETFL, 0);
  }
  pid_ = spawn(command, {in, out, err});
  pidfd_ = open_pidfd(pid_);
  if (!pidfd_) {
    const int error = errno;
    signal(SIGKILL);
    reap();
    throw_pidfd_error(command.argv.front(), error);
  }
}

Child::~Child() {  // NOLINT(bugprone-exception-escape): only making the roster throws
  if (reaped_) return;
  signal(SIGKILL);
  reap();
}

int Child::reap() {
  const std::shared_lock lock(Roster::instance().mutex());
  int status = 0;
  rusage usage{};
  while (wait4(pid_, &status, 0, &usage) < 0) {
    // Unless it is known how the test ended, it has not passed.
    if (errno != EINTR) {
      status = SIGKILL;
      break;
    }
  }
  Roster::instance().remove(pid_);
  reaped_ = true;
  cost_ = cost_of(usage);
  return status;
}

// Assay is a subreaper, so what the leader leaves behind becomes assay's child. While one of them
// is unreaped, the group's id cannot be reused.
bool Child::has_adopted_members() const {
  pid_t ended = 0;
  do {
    ended = waitpid(-pid_, nullptr, WNOHANG);
  } while (ended > 0);
  return ended == 0;
}

bool Child::group_lives() const {
  const std::shared_lock lock(Roster::instance().mutex());
  return has_adopted_members();
}

bool catches_signal(pid_t process, int signal) {
  constexpr std::string_view field = "\nSigCgt:";
  const std::string status = text_if_readable(fmt::format("/proc/{}/status", process));
  const std::size_t at = status.find(field);
  return at != std::string::npos &&
         ((std::strtoull(&status[at + field.size()], nullptr, 16) >> (signal - 1)) & 1U) != 0;
}

void Child::signal(int signal) const {
  const std::shared_lock lock(Roster::instance().mutex());
  if (!reaped_) {
    signal_family(pid_, signal);
  } else if (has_adopted_members()) {
    kill(-pid_, signal);
  }
}

}  // namespace assay
