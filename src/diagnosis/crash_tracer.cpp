#include "diagnosis/crash_tracer.hpp"

#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/time.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <map>

#include <sys/stat.h>
#include "diagnosis/proc.hpp"
#include "diagnosis/tracing_rights.hpp"
#include "diagnosis/unwinder.hpp"
#include "model/wire.hpp"
#include "sys/child.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"
#include "sys/spawn.hpp"

namespace assay {
namespace {

constexpr double seconds_to_unwind = 10;  // for all crashes together
constexpr std::size_t most_crashes = 50;
// Death tests crash many children, which must leave room for a crash of their parent.
constexpr std::size_t most_among_siblings = 5;

// The command goes in a file, as words that each end in a null byte. Its environment is not fit for
// assay: it may name a broken copy of a library that assay needs. Nor is it fit for arguments,
// which any user can see. "NAME=VALUE" and "NAME" change that, up to "=".
enum WordPlace : std::size_t {
  findings_at,
  seconds_at,
  cwd_at,
  shell_at,
  umask_at,
  user_at,
  group_at,
  env_at
};

Command command_in(std::span<const std::string> words) {
  Command command{.cwd = words[cwd_at], .foreground = true, .script_shell = words[shell_at]};
  if (!words[umask_at].empty()) command.umask = static_cast<mode_t>(std::stoul(words[umask_at]));
  if (!words[user_at].empty())
    command.account = Account{static_cast<uid_t>(std::stoul(words[user_at])),
                              static_cast<gid_t>(std::stoul(words[group_at]))};
  for (words = words.subspan(env_at); !words.empty() && words.front() != "=";
       words = words.subspan(1)) {
    const std::size_t equals = words.front().find('=');
    auto& value = command.env[words.front().substr(0, equals)];
    if (equals != std::string::npos) value = words.front().substr(equals + 1);
  }
  if (words.size() < 2) throw Error("the tracer has no command");
  command.argv.assign(words.begin() + 1, words.end());
  return command;
}

int exit_code_of(int status) {
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Its end, by SIGALRM, takes all that it traces along.
class TimeLimit {
 public:
  explicit TimeLimit(double seconds) {
    const double whole = std::floor(seconds);
    left_.it_value = {static_cast<time_t>(whole),
                      static_cast<suseconds_t>((seconds - whole) * 1e6)};
    resume();
  }
  void pause() {
    const itimerval none{};
    setitimer(ITIMER_REAL, &none, &left_);
  }
  void resume() const { setitimer(ITIMER_REAL, &left_, nullptr); }

 private:
  itimerval left_{};
};

// After a call through a bad pointer, nothing describes the frame. Going back to the caller lets
// the rest be read. The thread is about to die, so that does it no harm.
std::optional<std::uint64_t> undo_wild_call([[maybe_unused]] pid_t thread,
                                            [[maybe_unused]] const siginfo_t& fault) {
#ifdef __x86_64__
  user_regs_struct registers{};
  if (fault.si_signo != SIGSEGV || fault.si_code <= 0 ||
      ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0 ||
      registers.rip != reinterpret_cast<std::uint64_t>(fault.si_addr))
    return std::nullopt;
  const std::uint64_t target = registers.rip;
  registers.rip = ptrace(PTRACE_PEEKDATA, thread, registers.rsp, nullptr) - 1;
  registers.rsp += sizeof registers.rip;
  if (ptrace(PTRACE_SETREGS, thread, nullptr, &registers) == 0) return target;
#endif
  return std::nullopt;
}

std::string crash_title(pid_t thread, const siginfo_t& fault) {
  std::string title =
      fmt::format("{} got SIG{}", program_name_of(thread), signal_name(fault.si_signo));
  const bool has_address = (fault.si_signo == SIGSEGV || fault.si_signo == SIGBUS) &&
                           fault.si_code > 0 && fault.si_code != SI_KERNEL;
  if (has_address) title += fmt::format(" for the address {}", fault.si_addr);
  return title;
}

class Tracer {
 public:
  Tracer(std::string findings, double seconds) : findings_(std::move(findings)), limit_(seconds) {}

  int run(const Command& command) {
    Pipe gate = make_pipe();
    const pid_t root = fork();
    if (root < 0) throw_errno("start", "a process");
    if (root == 0) start(command, gate);
    constexpr long options = PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                             PTRACE_O_TRACEEXIT | PTRACE_O_EXITKILL;
    if (ptrace(PTRACE_SEIZE, root, nullptr, options) != 0) {
      record({.remark = tracing_refusal(errno)});
      return 1;
    }
    write_all(gate.write.get(), "!");
    while (true) {
      int status = 0;
      const pid_t thread = waitpid(-1, &status, __WALL);
      if (thread < 0 && errno != EINTR) return 1;
      if (thread > 0 && WIFSTOPPED(status)) {
        on_stop(thread, WSTOPSIG(status), status >> 16);
      } else if (thread == root) {
        return exit_code_of(status);
      }
    }
  }

 private:
  [[noreturn]] static void start(const Command& command, Pipe& gate) try {
    gate.write.close();
    int status = 1;
    if (char go = 0; read(gate.read.get(), &go, 1) == 1)
      waitpid(spawn(command, {-1, -1, -1}), &status, 0);
    _exit(exit_code_of(status));
  } catch (const Error&) {
    _exit(1);
  }

  void on_stop(pid_t thread, int signal, int event) {
    if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);  // it has been told to stop
      return;
    }
    if (event == PTRACE_EVENT_EXIT) on_exit(thread);
    if (event == 0 && is_crash_signal(signal)) on_fault(thread);
    ptrace(PTRACE_CONT, thread, nullptr, event == 0 ? long{signal} : 0L);
  }

  // A handler may mend a fault, so it counts only once the thread dies or exits within that.
  void on_fault(pid_t thread) {
    siginfo_t fault{};
    ptrace(PTRACE_GETSIGINFO, thread, nullptr, &fault);
    if (catches_signal(thread, fault.si_signo)) {
      handled_[thread] = fault;
    } else {
      unwind(thread, fault, true);
    }
  }

  void on_exit(pid_t thread) {
    unsigned long status = 0;
    ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &status);
    if (const auto found = handled_.find(thread); found != handled_.end() && status != 0)
      unwind(thread, found->second, false);
    handled_.erase(thread);
  }

  void unwind(pid_t thread, siginfo_t fault, bool is_fatal) {
    const auto earlier = handled_.extract(thread);
    if (crashes_ == most_crashes || ++by_parent_[parent_of(thread)] > most_among_siblings) return;
    limit_.pause();
    const double start = run_time();
    try {
      const Unwinder unwinder(thread);
      const std::optional<std::uint64_t> target =
          is_fatal ? undo_wild_call(thread, fault) : std::nullopt;
      CallChain chain = unwinder.chain_of(thread);
      const bool is_in_handler = earlier && chain.in_handler != 0;
      if (is_in_handler) {
        fault = earlier.mapped();
        chain.addresses.erase(
            chain.addresses.begin(),
            chain.addresses.begin() + static_cast<std::ptrdiff_t>(chain.in_handler));
      }
      if (target) chain.addresses.insert(chain.addresses.begin(), *target);
      if (is_fatal || is_in_handler) {
        Stack stack = unwinder.stack_of(chain, start + seconds_left_);
        stack.title = crash_title(thread, fault);
        record(stack);
      }
    } catch (const Error& error) {
      if (is_fatal)
        record({.title = crash_title(thread, fault),
                .remark = fmt::format("no stack: {}", error.what())});
    }
    seconds_left_ -= run_time() - start;
    limit_.resume();
  }

  void record(const Stack& stack) {
    ++crashes_;
    const std::string bytes = encode(stack);
    append_to_file(findings_, fmt::format("{}\n{}", bytes.size(), bytes));
  }

  std::string findings_;
  TimeLimit limit_;
  std::map<pid_t, siginfo_t> handled_;  // the last fault that each thread's handler got
  std::map<pid_t, std::size_t> by_parent_;
  std::size_t crashes_ = 0;
  double seconds_left_ = seconds_to_unwind;
};

}  // namespace

bool is_crash_signal(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS},
                            signal) != 0;
}

Command under_tracer(Command command, const std::string& findings, double seconds) {
  // LeakSanitizer would fail each program that it checks, since it needs ptrace itself.
  command.env["LSAN_OPTIONS"] = env_value(command, "LSAN_OPTIONS").value_or("") + ":detect_leaks=0";
  const std::optional<Account>& account = command.account;
  Texts words{findings,
              std::to_string(seconds),
              command.cwd,
              command.script_shell,
              command.umask ? std::to_string(*command.umask) : "",
              account ? std::to_string(account->user) : "",
              account ? std::to_string(account->group) : ""};
  for (const auto& [name, value] : command.env) words.push_back(value ? name + "=" + *value : name);
  words.emplace_back("=");
  words.insert(words.end(), command.argv.begin(), command.argv.end());
  const std::string path = findings + ".command";
  const Fd file = create_file(path);
  std::string text;
  for (const std::string& word : words) text.append(word) += '\0';
  if (fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 || !write_all(file.get(), text))
    throw_errno("write", shown_path(path));
  return {.argv = {own_program(), std::string(tracer_flag), path},
          .input = command.input,
          .terminal = command.terminal};
}

std::vector<Stack> traced_crashes(const std::string& findings) {
  const std::string text = text_if_readable(findings);
  std::vector<Stack> stacks;
  for (std::string_view rest = text; !rest.empty();) {
    const std::optional<std::uint64_t> size = consume_number(rest);
    if (!size || !consume(rest, "\n") || *size > rest.size()) break;
    stacks.push_back(decode_stack(rest.substr(0, *size)));
    rest.remove_prefix(*size);
  }
  return stacks;
}

int run_tracer(std::span<const std::string> arguments) {
  const std::string text = arguments.size() == 1 ? read_file(arguments.front()) : "";
  Texts words;
  for (std::size_t at = 0, end = 0; (end = text.find('\0', at)) != std::string::npos; at = end + 1)
    words.push_back(text.substr(at, end - at));
  if (words.size() < env_at) throw Error(fmt::format("{} is for assay's own use", tracer_flag));
  const Command command = command_in(words);
  return Tracer(words[findings_at], std::stod(words[seconds_at])).run(command);
}

}  // namespace assay
