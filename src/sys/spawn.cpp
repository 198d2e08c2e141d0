#include "sys/spawn.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "model/diagnostic.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/roster.hpp"

namespace assay {
namespace {

constexpr int most_tries = 100;

// The arguments of execve.
class Image {
 public:
  Image(std::string program, const Command& command) : program_(std::move(program)) {
    for (const std::string& word : command.argv) argv_.push_back(const_cast<char*>(word.c_str()));
    argv_.push_back(nullptr);
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (!command.env.contains(text.substr(0, text.find('=')))) envp_.push_back(*entry);
    }
    for (const auto& [name, value] : command.env) {
      if (value) added_.push_back(name + "=" + *value);
    }
    for (std::string& entry : added_) envp_.push_back(entry.data());
    envp_.push_back(nullptr);
  }

  void execute() const { execve(program_.c_str(), argv_.data(), envp_.data()); }

 private:
  std::string program_;
  std::vector<char*> argv_;
  std::vector<char*> envp_;
  std::vector<std::string> added_;
};

// execve resets all others.
sigset_t& ignored_signals() {
  static sigset_t ignored = [] {
    sigset_t inherited{};
    for (int signal = 1; signal < NSIG; ++signal) {
      if (is_ignored(signal)) sigaddset(&inherited, signal);
    }
    return inherited;
  }();
  return ignored;
}

// assay's controlling terminal; -1 if it has none.
int own_terminal() {
  static const Fd terminal(open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return terminal.get();
}

// The kernel stops a background process that uses its terminal, so such a process gets none.
bool take_place(const Command& command, int out, int terminal) {
  if (command.foreground) return true;
  if (command.terminal) return setsid() >= 0 && ioctl(out, TIOCSCTTY, 0) == 0;
  if (terminal >= 0) ioctl(terminal, TIOCNOTTY);
  return setpgid(0, 0) == 0;
}

// The C library's own functions would change every thread of assay too.
bool take_account(const Account& account) {
  return syscall(SYS_setgroups, 1, &account.group) == 0 &&
         syscall(SYS_setgid, account.group) == 0 && syscall(SYS_setuid, account.user) == 0;
}

// Runs in the child while that shares assay's memory, so it makes system calls only. Returns only
// if one fails.
void become(const Image& image, const Command& command, const std::array<int, 3>& streams,
            const sigset_t& ignored, int terminal) {
  if (!take_place(command, streams[1], terminal)) return;
  for (int number = 0; number < std::ssize(streams); ++number) {
    if (streams[number] >= 0 && dup2(streams[number], number) < 0) return;
  }
  if (!command.cwd.empty() && chdir(command.cwd.c_str()) != 0) return;
  if (command.umask) umask(*command.umask);
  if (command.account && !take_account(*command.account)) return;
  const struct sigaction by_default{};
  for (int signal = 1; signal < NSIG; ++signal) {
    const bool shares_nohup = signal == SIGHUP && command.foreground;
    if (sigismember(&ignored, signal) == 1 && !shares_nohup)
      sigaction(signal, &by_default, nullptr);
  }
  // When the leader of a session exits, its children get SIGHUP, and their output would be lost.
  if (command.terminal && !command.foreground) std::signal(SIGHUP, SIG_IGN);
  sigprocmask(SIG_SETMASK, &by_default.sa_mask, nullptr);
  image.execute();
}

[[noreturn]] void throw_spawn_error(const Command& command, const std::string& program, int error) {
  if (!command.cwd.empty() && !is_folder(command.cwd)) {
    throw Error(fmt::format("cannot start in {}: no such folder", shown_path(command.cwd)));
  }
  if ((error == ENOEXEC || error == EACCES) && ends_with_nocase(program, ".exe"))
    throw Error(fmt::format("cannot start {}: {}", program, advice_for_windows_programs));
  if (error == ENOENT && is_file(join(command.cwd, program))) {
    throw Error(fmt::format("cannot start {}: its interpreter or loader is missing", program));
  }
  if (error == ENOENT && !command.cwd.empty() && !program.starts_with('/')) {
    throw_errno("start", fmt::format("{} in {}", program, shown_path(command.cwd)), error);
  }
  throw_errno("start", program, error);
}

}  // namespace

bool is_ignored(int signal) {
  struct sigaction action{};
  sigaction(signal, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

void ignore_signal(int signal) {
  sigaddset(&ignored_signals(), signal);
  std::signal(signal, SIG_IGN);
}

// posix_spawn does the same, but maps and unmaps a stack each time, which stalls the other threads.
pid_t spawn(const Command& command, const std::array<int, 3>& streams, int tries) {
  const std::string program = find_program(command);
  if (program.empty()) {
    throw Error(fmt::format("cannot start {}: it is not on PATH", command.argv.front()));
  }
  const Image image(program, command);
  const sigset_t& ignored = ignored_signals();
  const int terminal = own_terminal();
  Roster& roster = Roster::instance();
  std::shared_lock lock(roster.mutex());
  volatile int error = 0;
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions)
  if (pid == 0) {
    roster.add(getpid());  // here, since assay may be killed before it runs again
    become(image, command, streams, ignored, terminal);
    error = errno;
    _exit(127);
  }
  if (pid < 0) throw_errno("start", program);
  if (error == 0) return pid;
  roster.remove(pid);
  waitpid(pid, nullptr, 0);
  lock.unlock();
  // A program that assay has just copied is open for writing in any child that another thread has
  // started meanwhile, until that child gets to its own program.
  if (error == ETXTBSY && tries < most_tries) {
    sleep_seconds(0.005);
    return spawn(command, streams, tries + 1);
  }
  if (error != ENOEXEC || command.script_shell.empty()) throw_spawn_error(command, program, error);
  Command in_shell = command;
  in_shell.argv.front() = program;
  in_shell.argv.insert(in_shell.argv.begin(), std::exchange(in_shell.script_shell, {}));
  return spawn(in_shell, streams);
}

}  // namespace assay
