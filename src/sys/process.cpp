#include "sys/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "model/diagnostic.hpp"
#include "sys/child.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr double linger_seconds = 1.0;
// With no timeout, the longest wait for output that a left-over child might still print.
constexpr double longest_linger = 300.0;
// How soon a file past its limit is noticed.
constexpr int watch_tick_ms = 50;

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

// Where a process's output goes.
class Capture {
 public:
  virtual ~Capture() = default;
  // Takes in output for up to `ms`. True if `pidfd`, which may be -1, became readable.
  // It may return sooner, as it does once `alarm` is readable.
  virtual bool pump(int pidfd, int ms, int alarm) = 0;
  bool pump(int pidfd, int ms) { return pump(pidfd, ms, -1); }
  virtual std::uint64_t size() const = 0;
  // Whether a process that outlived `child` could still add to the output.
  virtual bool held(const Child& child) = 0;
  virtual bool expects_more() const { return false; }
};

class PipeCapture final : public Capture {
 public:
  PipeCapture(Fd out, Fd err, const Streams& streams)
      : pipes_{std::move(out), std::move(err)}, streams_(streams) {}

  bool pump(int pidfd, int ms, int alarm) override {
    // Most tests are over within moments, and the pipes hold all that they print. Waiting for the
    // exit alone then wakes this thread once, not at every write and close.
    if (std::exchange(fresh_, false) && becomes_readable(pidfd, 2)) return true;
    std::array<pollfd, 4> watched{{{.fd = pipes_[0].get(), .events = POLLIN},
                                   {.fd = pipes_[1].get(), .events = POLLIN},
                                   {.fd = pidfd, .events = POLLIN},
                                   {.fd = alarm, .events = POLLIN}}};
    if (poll(watched.data(), watched.size(), ms) <= 0) return false;
    drain(pipes_[0], watched[0].revents, streams_.out);
    drain(pipes_[1], watched[1].revents, streams_.err);
    return watched[2].revents != 0;
  }
  std::uint64_t size() const override { return size_; }
  bool held(const Child& /*child*/) override { return pipes_[0] || pipes_[1]; }
  bool expects_more() const override {
    return pipes_[0] && streams_.expects_more && streams_.expects_more();
  }

 private:
  void drain(Fd& pipe, short events, const Sink& sink) {
    if (events == 0) return;
    std::array<char, 64 * kibibyte> block;
    const ssize_t got = (events & POLLIN) != 0 ? read(pipe.get(), block.data(), block.size()) : 0;
    if (got < 0) throw_errno("read", "the test's output");
    size_ += got;
    if (got > 0) sink({block.data(), static_cast<std::size_t>(got)});
    // With no writer left, a short read has taken everything.
    if (got < std::ssize(block) && (events & POLLHUP) != 0) pipe.close();
  }

  std::array<Fd, 2> pipes_;
  const Streams& streams_;
  std::uint64_t size_ = 0;
  bool fresh_ = true;
};

class FileCapture final : public Capture {
 public:
  FileCapture(const Fd& file, const Fd& err, const Sink& echo)
      : file_(file), err_(err), echo_(echo) {}

  bool pump(int pidfd, int ms, int /*alarm*/) override {
    const bool ended =
        becomes_readable(pidfd, std::min(ms, pidfd < 0 || echo_ ? 10 : watch_tick_ms));
    while (echo_) {
      std::array<char, 4096> block{};
      const ssize_t got = read(file_.get(), block.data(), block.size());
      if (got <= 0) break;
      echo_({block.data(), static_cast<std::size_t>(got)});
    }
    return ended;
  }
  std::uint64_t size() const override { return size_of(file_) + (err_ ? size_of(err_) : 0); }

  bool held(const Child& child) override {
    return child.group_lives() && (has_writer(file_) || (err_ && has_writer(err_)));
  }

 private:
  // The kernel refuses a read lease while anyone has the file open for writing.
  static bool has_writer(const Fd& file) {
    if (fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0) return true;
    fcntl(file.get(), F_SETLEASE, F_UNLCK);
    return false;
  }

  const Fd& file_;
  const Fd& err_;
  const Sink& echo_;
};

// SIGTERM, a short grace, SIGKILL. Output is still taken in, so that last words are kept.
void end_process(Child& child, Capture& capture) {
  child.signal(SIGTERM);
  child.signal(SIGCONT);
  const double deadline = run_time() + kill_grace;
  while (run_time() < deadline && (!child.reaped() || child.group_lives())) {
    if (capture.pump(child.reaped() ? -1 : child.fd(), 10)) child.reap();
  }
  child.signal(SIGKILL);
  if (!child.reaped()) child.reap();
  capture.pump(-1, 0);
}

Ending watch(Child& child, Capture& capture, const Limits& limits) {
  const double deadline = limits.timeout > 0 ? run_time() + limits.timeout : HUGE_VAL;
  const auto cut_short = [&](Ending::Kind kind) {
    const bool lingered = child.reaped();
    end_process(child, capture);
    return Ending{.kind = kind, .code = SIGTERM, .wait_status = SIGTERM, .lingered = lingered};
  };

  std::optional<StopAlarm> alarm;  // most tests are over before they would need one
  for (int ms = 5; !capture.pump(child.fd(), ms, alarm ? alarm->fd() : -1);) {
    if (!alarm) alarm.emplace(limits.stop);
    ms = static_cast<int>(std::clamp(1000 * (deadline - run_time()), 1.0, 1000.0));
    if (limits.stop.stop_requested()) return cut_short(Ending::Kind::stopped);
    if (capture.size() > limits.max_output) return cut_short(Ending::Kind::flooded);
    if (run_time() >= deadline) return cut_short(Ending::Kind::timed_out);
  }
  Ending ending = ending_of(child.reap());

  const double last_moment = limits.timeout > 0 ? deadline : run_time() + longest_linger;
  double patience = run_time() + linger_seconds;
  while (capture.held(child)) {
    if (run_time() >= patience) {
      ending.lingered = true;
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
  return ending;
}

}  // namespace

Ending ending_of(int wait_status) {
  if (WIFEXITED(wait_status)) return {Ending::Kind::exited, WEXITSTATUS(wait_status), wait_status};
  return {Ending::Kind::signalled, WTERMSIG(wait_status), wait_status};
}

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? name : std::to_string(signal);
}

Ending run_piped(const Command& command, const Streams& streams, const Limits& limits) {
  Pipe out = make_pipe();
  Pipe err = streams.err ? make_pipe() : Pipe{};
  Child child(command, out.write.get(), streams.err ? err.write.get() : out.write.get());
  out.write.close();
  err.write.close();
  PipeCapture capture(std::move(out.read), std::move(err.read), streams);
  return watch(child, capture, limits);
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
  const Ending ending = run_piped(command,
                                  {[&](std::string_view bytes) { out += bytes; },
                                   [&](std::string_view bytes) { err += bytes; }},
                                  limits);
  if (ending.succeeded()) return out;
  throw Error(fmt::format("{} {}{}{}", file_name(command.argv.front()), ending_text(ending),
                          err.empty() ? "" : ": ", clip(replace_all(trim(err), "\n", " "), 1000)));
}

FileEnding run_to_files(const Command& command, const OutputFiles& files, const Limits& limits) {
  const bool apart = !files.err.empty();
  Fd writer = create_file(files.out);
  if (!files.append) fcntl(writer.get(), F_SETFL, 0);
  Fd reader = open_to_read(files.out);
  Fd err_writer = apart ? create_file(files.err) : Fd();
  Fd err_reader = apart ? open_to_read(files.err) : Fd();
  Child child(command, writer.get(), apart ? err_writer.get() : writer.get());
  writer.close();
  err_writer.close();
  FileCapture capture(reader, err_reader, files.echo);
  const Ending ending = watch(child, capture, limits);
  // The test wrote to the file itself, so only this can tell that its writes may have failed.
  if (disk_is_full(reader)) {
    remove_tree(files.out);
    throw Error(fmt::format("the disk is full, so {} may be cut short", shown_path(files.out)));
  }
  FileEnding result{ending, Content(std::move(reader), files.out)};
  if (apart) result.err.emplace(std::move(err_reader), files.err);
  return result;
}

}  // namespace assay
