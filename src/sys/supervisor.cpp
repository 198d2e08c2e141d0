#include "sys/supervisor.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "sys/child.hpp"
#include "sys/clock.hpp"
#include "sys/process.hpp"
#include "sys/spawn.hpp"
#include "sys/usage.hpp"

namespace assay {
namespace {

// Only wakes the supervisor's thread.
constexpr int wake_signal = SIGURG;

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM, SIGQUIT, SIGTSTP, wake_signal}) {
    sigaddset(&signals, signal);
  }
  if (!is_ignored(SIGHUP)) sigaddset(&signals, SIGHUP);  // nohup
  return signals;
}

void signal_everything(int signal) {
  for (const pid_t pid : Roster::instance().all()) signal_family(pid, signal);
}

void suspend_with_tests() {
  const std::unique_lock lock(Roster::instance().mutex());
  pause_run_time();
  signal_everything(SIGSTOP);
  kill(getpid(), SIGSTOP);
  signal_everything(SIGCONT);
  resume_run_time();
}

}  // namespace

Supervisor::Supervisor(Leftovers leftovers)
    : leftovers_(leftovers), strangers_(children_of_first_thread()) {
  require_pidfds();
  if (leftovers_ == Leftovers::end) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    keep_cores_out_of_folders();
  } else {
    bystander_.emplace();
  }
  std::signal(SIGCHLD, SIG_DFL);  // if it were ignored, exit codes would be lost
  ignore_signal(SIGPIPE);         // a reader that goes away must not cost the verdict
  ignore_signal(SIGIO);           // sent when a lease on an output file is broken
  const sigset_t signals = awaited_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  thread_ = std::jthread([this](const std::stop_token& done) { serve(done); });
  warden_.await_readiness();
}

Supervisor::~Supervisor() {
  thread_.request_stop();
  pthread_kill(thread_.native_handle(), wake_signal);
  thread_.join();
  if (leftovers_ == Leftovers::end) end_orphans();
}

void Supervisor::serve(const std::stop_token& done) {
  const sigset_t signals = awaited_signals();
  const timespec tick{.tv_nsec = 50'000'000};
  while (!done.stop_requested()) {
    const int signal = sigtimedwait(&signals, nullptr, &tick);
    if (signal == SIGTSTP) {
      suspend_with_tests();
    } else if (signal > 0 && signal != wake_signal) {
      interrupt(signal);
    } else if (signal < 0 && leftovers_ == Leftovers::end) {
      reap_orphans();
    }
  }
}

void Supervisor::interrupt(int signal) {
  if (signal == SIGINT && leaves_ctrl_c_) return;
  const bool first = ++interruptions_ == 1;
  if (first) {
    interruption_ = signal;
    stop_.request_stop();
    if (signal != SIGINT || !bystander_ || bystander_->was_hit()) return;
  }
  const std::unique_lock lock(roster_.mutex());
  signal_everything(first ? SIGINT : SIGKILL);
  if (interruptions_ > 2) _exit(exit_code_after(signal));
}

// Does init's job for the processes that assay adopted: a test that waits for its daemon to be gone
// would wait for ever on a zombie. Returns those still alive.
std::vector<pid_t> Supervisor::reap_orphans() {
  const auto is_known = [&](pid_t pid) {
    return roster_.owns(pid) || std::ranges::count(strangers_, pid) != 0;
  };
  std::vector<pid_t> orphans = children_of_first_thread();
  std::erase_if(orphans, is_known);
  // A test that is just starting is not on the roster yet: ask again once none can be.
  std::unique_lock lock(roster_.mutex(), std::defer_lock);
  if (!orphans.empty()) lock.lock();
  std::erase_if(orphans,
                [&](pid_t pid) { return is_known(pid) || waitpid(pid, nullptr, WNOHANG) != 0; });
  roster_.set_orphans(orphans);
  return orphans;
}

void Supervisor::end_orphans() {
  const double start = run_time();
  std::vector<pid_t> asked;
  // The last bound is for a process that even SIGKILL does not end: another user's, say.
  while (run_time() < start + 3 * kill_grace) {
    const std::vector<pid_t> orphans = reap_orphans();
    // One that died just now may have handed over children of its own.
    if (orphans.empty() && (asked.empty() || reap_orphans().empty())) return;
    for (const pid_t pid : orphans) {
      if (run_time() >= start + kill_grace) {
        signal_family(pid, SIGKILL);
      } else if (std::ranges::count(asked, pid) == 0) {
        signal_family(pid, SIGTERM);
        asked.push_back(pid);
      }
    }
    sleep_seconds(0.002);
  }
}

}  // namespace assay
