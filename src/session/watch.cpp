#include "session/watch.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "report/page.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

using Paths = std::set<std::string>;

// An editor or a build writes in bursts.
constexpr int settle_ms = 100;
constexpr int most_runs_in_a_row = 3;
constexpr int most_builds_in_a_row = 10;

std::string paths_text(const Paths& paths) {
  const std::string first = shown_path(*paths.begin());
  return paths.size() == 1 ? first : fmt::format("{} and {} more", first, paths.size() - 1);
}

class Watcher {
 public:
  explicit Watcher(TreeWatch& tree) : tree_(tree) {
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int signal : {SIGINT, SIGTERM, SIGCHLD}) sigaddset(&awaited, signal);
    std::signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &awaited, &old_mask_);
    signals_ = Fd(signalfd(-1, &awaited, SFD_CLOEXEC));
    if (!signals_) throw_errno("wait for", "signals");
  }

  int serve(const std::function<int()>& build, const WatchedRun& run) {
    Paths changed;
    Paths written;  // during the run before
    for (int in_a_row = 1; ending_ == 0; ++in_a_row) {
      bool is_built = true;
      Paths built;
      for (int count = 1; build && ending_ == 0; ++count) {
        const pid_t builder = start_child();
        if (builder == 0) return build();
        is_built = wait_for(builder);
        if (is_build_settled(built, count)) break;
      }
      if (!changed.empty()) changed.merge(built);
      if (is_built && ending_ == 0) {
        const pid_t runner = start_child();
        if (runner == 0) return run(std::vector(changed.begin(), changed.end()));
        wait_for(runner);
      }
      // What changes during two runs in a row is taken to be the tests' own doing.
      changed = tree_.take_changes();
      const bool again = in_a_row < most_runs_in_a_row && !std::ranges::includes(written, changed);
      written = changed;
      if (ending_ != 0) break;
      Page page(STDERR_FILENO);
      if (!again) {
        if (!changed.empty()) page.line("written during the run: " + paths_text(changed), Ink::dim);
        page.line("waiting for changes; Ctrl-C ends it", Ink::dim);
        page.flush();
        changed.merge(wait_for_changes());
        in_a_row = 0;
      }
      if (ending_ != 0) break;
      page.line();
      page.line(fmt::format("{} changed: {}", local_time(unix_time(), "%T"), paths_text(changed)),
                Ink::bold);
    }
    return exit_code_after(ending_);
  }

 private:
  // An edit may hide among the files that a build writes, so a build is repeated until nothing new
  // has changed meanwhile, and nothing that the user is known to edit. `built` gathers what did
  // change.
  bool is_build_settled(Paths& built, int count) {
    const Paths written = tree_.take_changes();
    const bool has_new = !std::ranges::includes(built, written);
    built.insert(written.begin(), written.end());
    const auto is_edited = [&](const std::string& path) { return edited_.contains(path); };
    const bool has_edit = std::ranges::any_of(written, is_edited);
    if (has_edit ? count < most_builds_in_a_row : has_new && count < most_runs_in_a_row)
      return false;
    if (!written.empty())
      Page(STDERR_FILENO).line("written during the build: " + paths_text(written), Ink::dim);
    return true;
  }

  // 0 in the child.
  pid_t start_child() {
    const pid_t parent = getpid();
    const pid_t child = fork();
    if (child < 0) throw_errno("start", "a process");
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(exit_code_after(SIGTERM));  // it died just before
    sigprocmask(SIG_SETMASK, &old_mask_, nullptr);
    return 0;
  }

  signalfd_siginfo take_signal() {
    signalfd_siginfo signal{};
    if (read(signals_.get(), &signal, sizeof signal) < 0) throw_errno("wait for", "signals");
    if (signal.ssi_signo != SIGCHLD) ending_ = static_cast<int>(signal.ssi_signo);
    return signal;
  }

  // Whether it succeeded.
  bool wait_for(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
      // The terminal's Ctrl-C has reached the child too.
      const signalfd_siginfo signal = take_signal();
      if (signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL) kill(child, ending_);
    }
    return status == 0;
  }

  Paths wait_for_changes() {
    Paths changed;
    while (ending_ == 0) {
      std::array<pollfd, 2> watched{{{signals_.get(), POLLIN}, {tree_.fd(), POLLIN}}};
      if (poll(watched.data(), watched.size(), changed.empty() ? -1 : 0) == 0) break;
      if (watched[0].revents != 0) take_signal();
      if (watched[1].revents == 0) continue;
      becomes_readable(signals_.get(), settle_ms);
      changed.merge(tree_.take_changes());
    }
    edited_.insert(changed.begin(), changed.end());
    return changed;
  }

  TreeWatch& tree_;
  Paths edited_;  // they have changed while nothing ran
  sigset_t old_mask_{};
  Fd signals_;
  int ending_ = 0;  // the signal
};

}  // namespace

int watch(TreeWatch& tree, const std::function<int()>& build, const WatchedRun& run) {
  return Watcher(tree).serve(build, run);
}

}  // namespace assay
