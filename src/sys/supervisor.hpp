// Looks after the whole process while tests run: signals, job control, and what tests leave behind.
#pragma once

#include <atomic>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "sys/bystander.hpp"
#include "sys/roster.hpp"
#include "sys/warden.hpp"

namespace assay {

// What a shell would report had the signal ended assay.
constexpr int exit_code_after(int signal) { return 128 + signal; }

// A signal ended the work that comes before the tests, such as a build.
struct Interrupted {
  int signal = 0;
};

// Make one, before any other thread. The first SIGINT, SIGTERM, SIGHUP or SIGQUIT asks the run to
// stop, the second kills the tests, and the third ends assay. SIGTSTP suspends the tests with it.
class Supervisor {
 public:
  // Tests that may leave processes share assay's group, and each gets one SIGINT if assay does.
  enum class Leftovers { end, leave };

  explicit Supervisor(Leftovers leftovers);
  ~Supervisor();

  std::stop_token stop_token() const { return stop_.get_token(); }

  // The signal that interrupted the run, or 0.
  int interruption() const { return interruption_; }

  // While a debugger has the terminal.
  void leave_ctrl_c_to_others(bool leaves) { leaves_ctrl_c_ = leaves; }

 private:
  void serve(const std::stop_token& done);
  void interrupt(int signal);
  std::vector<pid_t> reap_orphans();
  void end_orphans();

  Leftovers leftovers_;
  Roster& roster_ = Roster::instance();
  Warden warden_;
  std::optional<Bystander> bystander_;
  std::vector<pid_t> strangers_;  // children that are no tests: a shell's, from before its exec
  std::stop_source stop_;
  std::atomic<int> interruption_ = 0;
  std::atomic<bool> leaves_ctrl_c_ = false;
  int interruptions_ = 0;
  std::jthread thread_;
};

}  // namespace assay
