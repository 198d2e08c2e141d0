// Runs a command to its end, within limits of time and output.
#pragma once

#include <stop_token>

#include <csignal>
#include "model/cost.hpp"
#include "sys/command.hpp"
#include "sys/content.hpp"

namespace assay {

// Seconds between SIGTERM and SIGKILL.
inline constexpr double kill_grace = 1.0;

// How long a left-over child may hold the output of a process that has exited.
inline constexpr double linger_seconds = 1.0;
// With no timeout, the longest wait for output that such a child might still print.
inline constexpr double longest_linger = 300.0;

struct Limits {
  double timeout = 0;  // seconds; 0 is none
  std::uint64_t max_output = UINT64_MAX;
  std::stop_token stop;
  // If it says so at a stop, the process has had a signal already, and gets time to clean up.
  std::function<bool()> was_interrupted;
  // If given, and once it holds a run_time(), that is when the time is up.
  const std::optional<double>* new_deadline = nullptr;
  // If given, it is called every few milliseconds while the process runs.
  std::function<void()> on_tick;
  // What it gets when the time is up, and the seconds until SIGKILL.
  int timeout_signal = SIGTERM;
  double timeout_grace = kill_grace;
  bool ends_group = false;  // what it leaves in its process group is killed as soon as it has ended
  // If given, it is called with the process's id when the time is up, before any signal.
  std::function<void(pid_t)> on_timeout;
};

struct Ending {
  enum class Kind { exited, signalled, timed_out, flooded, stopped };
  Kind kind = Kind::exited;
  int code = 0;  // the exit code or the signal
  int wait_status = 0;
  bool lingered = false;  // a child still held the output when assay stopped reading
  bool left_processes = false;
  bool through_shell = false;  // which passes on a death by signal N as the exit code 128 + N
  Cost cost;

  bool succeeded() const { return kind == Kind::exited && code == 0; }
};

Ending ending_of(int wait_status);
// Of a process that assay has ended.
Ending cut_short_as(Ending::Kind kind);

// "SEGV" for 11.
std::string signal_name(int signal);

struct Streams {
  Sink out;
  Sink err;  // if empty, standard error goes to `out`
  // A child may still hold the pipes when the process has exited. Reading goes on for one second,
  // or for as long as this says that standard output is incomplete.
  std::function<bool()> expects_more;
  std::optional<std::string_view> in;  // if given, a pipe that holds this is its standard input
  std::string out_path;  // if given, other processes can write to standard output there
};

Ending run_piped(const Command& command, const Streams& streams, const Limits& limits);

// What a helper such as git prints. Throws Error, with its own words, unless it exits with 0.
std::string output_of(const Command& command, const Limits& limits = {});

// "exited with 2", "timed out".
std::string ending_text(const Ending& ending);

}  // namespace assay
