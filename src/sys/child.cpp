#include "sys/child.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <mutex>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/roster.hpp"

namespace assay {
namespace {

// The arguments of posix_spawn.
class SpawnRequest {
 public:
  SpawnRequest(const Command& command, int in, int out, int err) {
    for (const std::string& word : command.argv) argv_.push_back(const_cast<char*>(word.c_str()));
    argv_.push_back(nullptr);
    build_environment(command.env);

    posix_spawn_file_actions_init(&actions_);
    if (in >= 0) posix_spawn_file_actions_adddup2(&actions_, in, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions_, out, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions_, err, STDERR_FILENO);
    if (!command.cwd.empty()) posix_spawn_file_actions_addchdir_np(&actions_, command.cwd.c_str());

    // A test must not inherit the signals that assay blocks or ignores.
    posix_spawnattr_init(&attributes_);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigfillset(&signals);
    if (command.foreground) sigdelset(&signals, SIGHUP);  // it shares assay's nohup
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    const int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                      (command.foreground ? 0 : POSIX_SPAWN_SETPGROUP);
    posix_spawnattr_setflags(&attributes_, static_cast<short>(flags));
  }
  SpawnRequest(const SpawnRequest&) = delete;
  SpawnRequest& operator=(const SpawnRequest&) = delete;
  ~SpawnRequest() {
    posix_spawn_file_actions_destroy(&actions_);
    posix_spawnattr_destroy(&attributes_);
  }

  int spawn(pid_t& pid, const std::string& program) const {
    return posix_spawn(&pid, program.c_str(), &actions_, &attributes_, argv_.data(), envp_.data());
  }

 private:
  void build_environment(const EnvChanges& changes) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (!changes.contains(text.substr(0, text.find('=')))) envp_.push_back(*entry);
    }
    for (const auto& [name, value] : changes) {
      if (value) added_.push_back(name + "=" + *value);
    }
    for (std::string& entry : added_) envp_.push_back(entry.data());
    envp_.push_back(nullptr);
  }

  std::vector<char*> argv_;
  std::vector<char*> envp_;
  std::vector<std::string> added_;
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

int null_device() {
  static const Fd device = [] {
    Fd opened(open("/dev/null", O_RDWR | O_CLOEXEC));
    if (!opened) throw_errno("open", "/dev/null");
    return opened;
  }();
  return device.get();
}

[[noreturn]] void throw_spawn_error(const Command& command, const std::string& program, int error) {
  if (!command.cwd.empty() && !is_folder(command.cwd)) {
    throw Error(fmt::format("cannot start in {}: no such folder", shown_path(command.cwd)));
  }
  if (error == ENOENT && is_file(join(command.cwd, program))) {
    throw Error(fmt::format("cannot start {}: its interpreter or loader is missing", program));
  }
  if (error == ENOENT && !command.cwd.empty() && !program.starts_with('/')) {
    throw_errno("start", fmt::format("{} in {}", program, shown_path(command.cwd)), error);
  }
  throw_errno("start", program, error);
}

}  // namespace

Child::Child(const Command& command, int out, int err, int in) {
  const std::string program = find_program(command);
  if (program.empty()) {
    throw Error(fmt::format("cannot start {}: it is not on PATH", command.argv.front()));
  }
  Fd input;
  if (in < 0 && command.input == "/dev/null") {
    in = null_device();
  } else if (in < 0 && !command.input.empty()) {
    input = open_to_read(command.input);
    in = input.get();
    fcntl(in, F_SETFL, 0);
  }
  const SpawnRequest request(command, in, out, err);
  {
    const std::shared_lock lock(Roster::instance().mutex());
    if (const int error = request.spawn(pid_, program)) throw_spawn_error(command, program, error);
    Roster::instance().add(pid_);
  }
  pidfd_ = Fd(static_cast<int>(syscall(SYS_pidfd_open, pid_, 0)));
  if (!pidfd_) {
    const int error = errno;
    signal(SIGKILL);
    reap();
    throw_errno("watch", program, error);
  }
}

Child::~Child() {
  if (reaped_) return;
  signal(SIGKILL);
  reap();
}

int Child::reap() {
  const std::shared_lock lock(Roster::instance().mutex());
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0) {
    // Unless it is known how the test ended, it has not passed.
    if (errno != EINTR) {
      status = SIGKILL;
      break;
    }
  }
  Roster::instance().remove(pid_);
  reaped_ = true;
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

void Child::signal(int signal) const {
  const std::shared_lock lock(Roster::instance().mutex());
  if (!reaped_) {
    signal_family(pid_, signal);
  } else if (has_adopted_members()) {
    kill(-pid_, signal);
  }
}

}  // namespace assay
