#include "sys/file_watch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstring>
#include <filesystem>
#include <future>
#include <map>

#include "model/text.hpp"
#include "sys/fd.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t own_architecture = 0;
#endif

struct WatchedCall {
  std::uint32_t number = 0;
  int path = 0;    // the argument that holds it; a folder's descriptor may come before
  int flags = -1;  // the argument that holds those of open()
  bool opens = false;
};

// These two have the same numbers everywhere, and old headers lack them.
constexpr std::uint32_t openat2_call = 437;
constexpr std::uint32_t faccessat2_call = 439;

constexpr auto watched_calls = std::to_array<WatchedCall>({
#ifdef SYS_open
    {SYS_open, 0, 1, true},
    {SYS_stat, 0},
    {SYS_lstat, 0},
    {SYS_access, 0},
    {SYS_readlink, 0},
#endif
#ifdef SYS_newfstatat
    {SYS_newfstatat, 1},
#endif
    {SYS_openat, 1, 2, true},
    {openat2_call, 1, -1, true},
    {SYS_statx, 1},
    {SYS_faccessat, 1},
    {faccessat2_call, 1},
    {SYS_readlinkat, 1},
    {SYS_execve, 0},
    {SYS_execveat, 1},
    {SYS_socket},
});

std::string state_of(const std::string& path, bool opened) {
  std::error_code no_link;
  std::string link = std::filesystem::read_symlink(path, no_link);
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return link;
  if (S_ISDIR(status.st_mode) && !opened)
    return fmt::format("{} {} {}", link, real_path(path), status.st_mode);
  return fmt::format("{} {} {}.{}", link, stamp_of(path), status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

// The kernel opens it itself. Empty if the file is no script.
std::string interpreter_of(const std::string& path) {
  std::array<char, 256> start{};
  const Fd file(is_file(path) ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : -1);
  std::string_view text(start.data(),
                        std::max<ssize_t>(read(file.get(), start.data(), start.size()), 0));
  if (!consume(text, "#!")) return {};
  text = trim_left(text);
  return std::string(text.substr(0, text.find_first_of(" \t\n")));
}

// Before Linux 5.5, a listener cannot let a call go on.
bool kernel_can_watch() {
  utsname system{};
  return own_architecture != 0 && uname(&system) == 0 && strverscmp(system.release, "5.5") >= 0;
}

// For this thread, and what it starts. Closed if the system forbids it.
Fd listen_to_own_calls() {
  constexpr auto count = static_cast<std::uint8_t>(watched_calls.size());
  std::vector<sock_filter> code{{BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, arch)},
                                {BPF_JMP | BPF_JEQ | BPF_K, 0, count + 2, own_architecture},
                                {BPF_LD | BPF_W | BPF_ABS, 0, 0, offsetof(seccomp_data, nr)}};
  for (std::uint8_t left = count; const WatchedCall& call : watched_calls)
    code.push_back({BPF_JMP | BPF_JEQ | BPF_K, left--, 0, call.number});
  code.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW});
  code.push_back({BPF_RET | BPF_K, 0, 0, SECCOMP_RET_USER_NOTIF});
  const sock_fprog program{static_cast<std::uint16_t>(code.size()), code.data()};
  if (!kernel_can_watch() || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0) return {};
  return Fd(static_cast<int>(
      syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program)));
}

class CallReader {
 public:
  explicit CallReader(const std::vector<std::string>& ignored) : ignored_(ignored) {
    ignored_.insert(ignored_.end(), {"/proc", "/sys", "/dev"});
  }

  void see(const seccomp_notif& request) { trusted_ = trusted_ && note(request); }

  std::optional<std::vector<SeenFile>> files() const {
    if (!trusted_) return std::nullopt;
    std::vector<SeenFile> all;
    all.reserve(states_.size());
    for (const auto& [file, state] : states_) all.push_back({file.first, file.second, state});
    return all;
  }

 private:
  // False if it cannot be followed.
  bool note(const seccomp_notif& request) {
    const seccomp_data& data = request.data;
    if (data.arch != own_architecture) return false;
    if (data.nr == SYS_socket) return data.args[0] == AF_UNIX;
    const WatchedCall& call = *std::ranges::find(watched_calls, static_cast<std::uint32_t>(data.nr),
                                                 &WatchedCall::number);
    if (call.flags >= 0 && (data.args[call.flags] & O_ACCMODE) == O_WRONLY) return true;
    if (data.args[call.path] == 0) return true;
    const std::string process = fmt::format("/proc/{}/", request.pid);
    const Fd memory(open((process + "mem").c_str(), O_RDONLY | O_CLOEXEC));
    std::array<char, PATH_MAX + 1> text{};
    if (pread(memory.get(), text.data(), PATH_MAX, static_cast<off_t>(data.args[call.path])) <= 0)
      return false;
    std::string path = text.data();
    if (path.empty()) return true;  // it asks about a descriptor
    if (path.front() != '/') {
      const int folder = call.path == 0 ? AT_FDCWD : static_cast<int>(data.args[0]);
      std::error_code error;
      path = std::filesystem::read_symlink(
                 process + (folder == AT_FDCWD ? "cwd" : fmt::format("fd/{}", folder)), error) /
             path;
      if (error) return false;
    }
    if (data.nr == SYS_execve && !note_file(interpreter_of(path), true)) return false;
    return note_file(path, call.opens);
  }

  bool note_file(const std::string& path, bool opened) {
    if (path.empty()) return true;
    const auto holds_it = [whole = absolute_path(path)](const std::string& place) {
      return is_within(whole, place);
    };
    if (std::ranges::any_of(ignored_, holds_it) || states_.contains({path, opened})) return true;
    states_[{path, opened}] = state_of(path, opened);
    return !is_fresh(path) || (!opened && is_folder(path));
  }

  std::vector<std::string> ignored_;
  std::map<std::pair<std::string, bool>, std::string> states_;
  bool trusted_ = true;
};

}  // namespace

bool SeenFile::has_changed() const { return state_of(path, opened) != state; }

std::optional<std::vector<SeenFile>> files_seen_during(const std::function<void()>& action,
                                                       const std::vector<std::string>& ignored) {
  Pipe running = make_pipe();
  std::promise<std::pair<Fd, pid_t>> started;
  std::future<void> done = std::async(std::launch::async, [&] {
    const Fd until_the_end = std::move(running.write);
    started.set_value({listen_to_own_calls(), gettid()});
    action();
  });
  auto [listener, own_thread] = started.get_future().get();
  CallReader reader(ignored);
  std::array<pollfd, 2> watched{{{listener.get(), POLLIN, 0}, {running.read.get(), POLLIN, 0}}};
  while (listener && (poll(watched.data(), watched.size(), -1) < 0 || watched[1].revents == 0)) {
    seccomp_notif request{};
    if ((watched[0].revents & POLLIN) == 0 ||
        ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &request) != 0)
      continue;
    if (std::cmp_not_equal(request.pid, own_thread)) reader.see(request);
    seccomp_notif_resp answer{.id = request.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
  }
  const bool has_watched = static_cast<bool>(listener);
  listener.close();  // so that a last call of that thread fails, and does not wait
  done.get();
  return has_watched ? reader.files() : std::nullopt;
}

}  // namespace assay
