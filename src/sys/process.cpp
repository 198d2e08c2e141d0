#include "sys/process.hpp"

#include <fmt/format.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstring>

#include "model/diagnostic.hpp"
#include "sys/capture.hpp"
#include "sys/clock.hpp"
#include "sys/input_pipe.hpp"
#include "sys/path.hpp"
#include "sys/terminal.hpp"

namespace assay {
namespace {

constexpr double longest_clean_up = 10.0;

// A descriptor that becomes readable when a stop is requested, so that nothing need poll for that.
class StopAlarm {
 public:
  explicit StopAlarm(const std::stop_token& stop)
      : on_stop_(stop, [this] { eventfd_write(event_.get(), 1); }) {}
  int fd() const { return event_.get(); }

 private:
  Fd event_{eventfd(0, EFD_CLOEXEC)};
  std::stop_callback<std::function<void()>> on_stop_;
};

// Output is still taken in, so that last words are kept.
void allow_to_end(Child& child, Capture& capture, double seconds) {
  const double deadline = run_time() + seconds;
  while (run_time() < deadline && (!child.reaped() || child.group_lives())) {
    if (capture.pump(child.reaped() ? -1 : child.fd(), 10)) child.reap();
  }
}

// A signal, a short grace, SIGKILL.
void end_process(Child& child, Capture& capture, int signal, double grace) {
  child.signal(signal);
  child.signal(SIGCONT);
  allow_to_end(child, capture, grace);
  child.signal(SIGKILL);
  if (!child.reaped()) child.reap();
  capture.pump(-1, 0);
}

// Takes in what has been printed by now, however slow assay is. Each pipe holds at most 1 MiB.
void catch_up(Capture& capture) {
  const std::uint64_t most = capture.size() + 2 * mebibyte;
  std::uint64_t before = 0;
  do {
    before = capture.size();
    capture.pump(-1, 0);
  } while (capture.size() != before && capture.size() < most);
}

}  // namespace

Ending see_to_end(const Command& command, Child& child, Capture& capture, const Limits& limits) {
  double deadline = limits.timeout > 0 ? run_time() + limits.timeout : HUGE_VAL;
  const auto cut_short = [&](Ending::Kind kind) {
    const bool lingered = child.reaped();
    if (limits.was_interrupted && limits.was_interrupted())
      allow_to_end(child, capture, longest_clean_up);
    const bool late = kind == Ending::Kind::timed_out;
    if (late && limits.on_timeout) limits.on_timeout(child.id());
    end_process(child, capture, late ? limits.timeout_signal : SIGTERM,
                late ? limits.timeout_grace : kill_grace);
    Ending ending = cut_short_as(kind);
    ending.lingered = lingered;
    ending.cost = child.cost();
    return ending;
  };

  std::optional<StopAlarm> alarm;  // most tests are over before they would need one
  for (int ms = 5; !capture.pump(child.fd(), ms, alarm ? alarm->fd() : -1);) {
    if (!alarm) alarm.emplace(limits.stop);
    if (limits.on_tick) limits.on_tick();
    if (limits.new_deadline != nullptr) deadline = limits.new_deadline->value_or(deadline);
    ms = static_cast<int>(
        std::clamp(1000 * (deadline - run_time()), 1.0, limits.on_tick ? 20.0 : 1000.0));
    if (limits.stop.stop_requested()) return cut_short(Ending::Kind::stopped);
    if (capture.size() > limits.max_output) return cut_short(Ending::Kind::flooded);
    if (run_time() >= deadline) return cut_short(Ending::Kind::timed_out);
  }
  Ending ending = ending_of(child.reap());
  if (limits.ends_group) child.signal(SIGKILL);

  const double last_moment = limits.timeout > 0 ? deadline : run_time() + longest_linger;
  double patience = run_time() + linger_seconds;
  while (capture.held(child)) {
    if (run_time() >= patience) {
      catch_up(capture);
      ending.lingered = capture.held(child);
      break;
    }
    capture.pump(-1, watch_tick_ms);
    if (!capture.held(child)) break;
    if (capture.size() > limits.max_output) return cut_short(Ending::Kind::flooded);
    if (!capture.expects_more()) continue;
    if (limits.stop.stop_requested()) return cut_short(Ending::Kind::stopped);
    if (run_time() >= last_moment) return cut_short(Ending::Kind::timed_out);
    patience = run_time() + linger_seconds;
  }
  // The terminal sends Ctrl-C to a foreground test too, which may die before assay has seen it. A
  // second Ctrl-C kills any test.
  const bool by_ctrl_c = ending.kind == Ending::Kind::signalled && ending.code == SIGINT;
  for (int waits = 0; by_ctrl_c && waits < 50 && !limits.stop.stop_requested(); ++waits)
    sleep_seconds(0.01);
  if (ending.kind == Ending::Kind::signalled && limits.stop.stop_requested() &&
      (ending.code == SIGINT || ending.code == SIGKILL)) {
    ending.kind = Ending::Kind::stopped;
  }
  if (capture.size() > limits.max_output) ending.kind = Ending::Kind::flooded;
  ending.left_processes = child.group_lives();
  ending.through_shell = command.through_shell;
  ending.cost = child.cost();
  return ending;
}

Ending ending_of(int wait_status) {
  if (WIFEXITED(wait_status)) return {Ending::Kind::exited, WEXITSTATUS(wait_status), wait_status};
  return {Ending::Kind::signalled, WTERMSIG(wait_status), wait_status};
}

Ending cut_short_as(Ending::Kind kind) {
  return {.kind = kind, .code = SIGTERM, .wait_status = SIGTERM};
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? name : std::to_string(signal);
}

Ending run_piped(const Command& command, const Streams& streams, const Limits& limits) {
  Pipe out = command.terminal           ? make_terminal(streams.out_path)
             : streams.out_path.empty() ? make_pipe()
                                        : make_named_pipe(streams.out_path);
  Pipe err = streams.err ? make_pipe() : Pipe{};
  std::optional<InputPipe> in;
  if (streams.in) in.emplace(*streams.in);
  Child child(command, out.write.get(), streams.err ? err.write.get() : out.write.get(),
              in ? in->reader().get() : -1);
  if (in) in->reader().close();
  out.write.close();
  err.write.close();
  PipeCapture capture(std::move(out.read), std::move(err.read), streams, command.terminal);
  return see_to_end(command, child, capture, limits);
}

std::string ending_text(const Ending& ending) {
  switch (ending.kind) {
    case Ending::Kind::exited: return fmt::format("exited with {}", ending.code);
    case Ending::Kind::signalled: return "was killed by SIG" + signal_name(ending.code);
    case Ending::Kind::timed_out: return "timed out";
    case Ending::Kind::flooded: return "printed too much";
    case Ending::Kind::stopped: break;
  }
  return "was interrupted";
}

std::string output_of(const Command& command, const Limits& limits) {
  std::string out;
  std::string err;
  const Ending ending = run_piped(command, {appending_to(out), appending_to(err)}, limits);
  if (ending.succeeded()) return out;
  throw Error(fmt::format("{} {}{}{}", file_name(command.argv.front()), ending_text(ending),
                          err.empty() ? "" : ": ", clip(replace_all(trim(err), "\n", " "), 1000)));
}

}  // namespace assay
