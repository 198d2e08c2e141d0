// Where a running process's output goes: through pipes, or straight to files.
#pragma once

#include <array>

#include "sys/child.hpp"
#include "sys/output_file.hpp"
#include "sys/process.hpp"

namespace assay {

// How soon a file past its limit is noticed.
inline constexpr int watch_tick_ms = 50;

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
  PipeCapture(Fd out, Fd err, const Streams& streams, bool terminal)
      : pipes_{std::move(out), std::move(err)}, streams_(streams), terminal_(terminal) {}

  bool pump(int pidfd, int ms, int alarm) override;
  std::uint64_t size() const override { return size_; }
  bool held(const Child& /*child*/) override { return pipes_[0] || pipes_[1]; }
  bool expects_more() const override {
    return pipes_[0] && streams_.expects_more && streams_.expects_more();
  }

 private:
  void drain(Fd& pipe, short events, const Sink& sink);

  std::array<Fd, 2> pipes_;
  const Streams& streams_;
  bool terminal_;  // the first is a pseudo-terminal
  std::uint64_t size_ = 0;
  bool fresh_ = true;
  bool widened_ = false;
};

class FileCapture final : public Capture {
 public:
  // `err` may be null.
  FileCapture(OutputFile& out, OutputFile* err, const Sink& echo)
      : out_(out), err_(err), echo_(echo) {}

  bool pump(int pidfd, int ms, int alarm) override;
  std::uint64_t size() const override;
  bool held(const Child& child) override;

 private:
  void settle(bool processes_left);

  OutputFile& out_;
  OutputFile* err_;
  const Sink& echo_;
};

// Takes in the child's output until it has ended, or has been ended for passing a limit.
Ending see_to_end(const Command& command, Child& child, Capture& capture, const Limits& limits);

}  // namespace assay
