#include "diagnosis/proc.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>

#include "model/diagnostic.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::string link_target(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::read_symlink(path, ignored);
}

// "LETTER PARENT ...": what follows the name, which may hold anything.
std::string state_in(const std::string& file) {
  const std::string text = text_if_readable(file);
  const std::size_t end = text.rfind(") ");
  return end != std::string::npos ? text.substr(end + 2) : "X";
}

struct CallMeaning {
  std::string_view text;
  bool takes_file = false;  // its first argument is a descriptor
  bool explains_all = false;
};

const CallMeaning* meaning_of(long call) {
  constexpr CallMeaning reads{"reads from", true, true};
  constexpr CallMeaning writes{"writes to", true, true};
  constexpr CallMeaning reaps{"waits for a child", false, true};
  constexpr CallMeaning sleeps{"sleeps", false, true};
  constexpr CallMeaning polls{"waits for any of its files to be ready"};
  constexpr CallMeaning pauses{"waits for a signal", false, true};
  constexpr CallMeaning accepts{"waits for a connection to", true};
  constexpr CallMeaning locks{"waits for a lock on", true, true};
  constexpr CallMeaning opens{"waits for a named pipe or a device to open", false, true};
  static const std::map<long, CallMeaning> meanings{
      {SYS_read, reads},
      {SYS_readv, reads},
      {SYS_recvfrom, reads},
      {SYS_recvmsg, reads},
      {SYS_write, writes},
      {SYS_writev, writes},
      {SYS_sendto, writes},
      {SYS_sendmsg, writes},
      {SYS_wait4, reaps},
      {SYS_waitid, reaps},
      {SYS_nanosleep, sleeps},
      {SYS_clock_nanosleep, sleeps},
      {SYS_ppoll, polls},
      {SYS_pselect6, polls},
      {SYS_epoll_pwait, polls},
      {SYS_rt_sigsuspend, pauses},
      {SYS_rt_sigtimedwait, pauses},
      {SYS_accept4, accepts},
      {SYS_flock, locks},
      {SYS_fcntl, locks},
      {SYS_openat, opens},
      {SYS_connect, {"connects", true}},
      {SYS_ioctl, {"is in an ioctl on", true}},
      {SYS_futex, {"waits for a lock, a condition or a thread"}},
#ifdef SYS_accept
      {SYS_accept, accepts},
#endif
#ifdef SYS_poll
      {SYS_poll, polls},
      {SYS_epoll_wait, polls},
      {SYS_pause, pauses},
      {SYS_open, opens},
#endif
#ifdef SYS_select
      {SYS_select, polls},
#endif
  };
  const auto found = meanings.find(call);
  return found != meanings.end() ? &found->second : nullptr;
}

std::string file_text(const std::string& target) {
  if (target.starts_with("pipe:")) return "a pipe";
  if (target.starts_with("socket:")) return "a socket";
  return target.empty() ? "a file" : shown_path(target);
}

std::vector<FolderEntry> entries_in(const std::string& folder) try {
  return list_folder(folder);
} catch (const Error&) {
  return {};  // the process has ended, or is another user's
}

}  // namespace

std::string command_line_of(pid_t process) {
  constexpr std::size_t longest = 70;
  const std::string text = text_if_readable(fmt::format("/proc/{}/cmdline", process));
  const std::vector<std::string_view> words = split_words(text, {"\0 \n", 3});
  if (words.empty()) return program_name_of(process);
  std::string line;
  for (const std::string_view word : words) line += (line.empty() ? "" : " ") + shown_path(word);
  return clip(line, longest);
}

std::string program_name_of(pid_t process) {
  const std::string program = link_target(fmt::format("/proc/{}/exe", process));
  if (!program.empty()) return std::string(file_name(program));
  return std::string(trim(text_if_readable(fmt::format("/proc/{}/comm", process))));
}

pid_t parent_of(pid_t process) {
  const std::string state = state_in(fmt::format("/proc/{}/stat", process));
  return static_cast<pid_t>(std::strtol(state.c_str() + 1, nullptr, 10));
}

std::vector<pid_t> threads_of(pid_t process) {
  std::vector<pid_t> threads;
  for (const FolderEntry& entry : entries_in(fmt::format("/proc/{}/task", process)))
    threads.push_back(std::stoi(entry.name));
  std::ranges::sort(threads);
  return threads;
}

Waiting waiting_of(pid_t process, pid_t thread) {
  const std::string folder = fmt::format("/proc/{}/task/{}/", process, thread);
  const char letter = state_in(folder + "stat").front();
  if (letter == 'R') return {"is running"};
  if (letter == 'Z' || letter == 'X') return {"has ended", true};
  if (letter == 'T') return {"is stopped by a signal", true};
  if (letter == 't') return {"is stopped by a debugger"};

  // "NUMBER ARGUMENTS...", for one who may trace it.
  const std::string call = text_if_readable(folder + "syscall");
  char* rest = nullptr;
  const long number = std::strtol(call.c_str(), &rest, 10);
  const CallMeaning* meaning = rest != call.c_str() ? meaning_of(number) : nullptr;
  if (meaning == nullptr) {
    const std::string place = text_if_readable(folder + "wchan");
    return {place.size() > 1 ? "waits in the kernel's " + place : "waits in the kernel"};
  }
  Waiting waiting{std::string(meaning->text), meaning->explains_all};
  if (!meaning->takes_file) return waiting;
  const std::string target =
      link_target(fmt::format("{}fd/{}", folder, std::strtol(rest, nullptr, 16)));
  waiting.text += " " + file_text(target);
  if (target.starts_with("pipe:")) waiting.pipe = target;
  return waiting;
}

bool holds_open(pid_t process, const std::string& pipe) {
  const std::string folder = fmt::format("/proc/{}/fd", process);
  return std::ranges::any_of(entries_in(folder), [&](const FolderEntry& entry) {
    return link_target(join(folder, entry.name)) == pipe;
  });
}

}  // namespace assay
