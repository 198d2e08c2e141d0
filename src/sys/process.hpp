// Runs a command to its end, within limits of time and output.
#pragma once

#include <stop_token>

#include "sys/command.hpp"
#include "sys/content.hpp"

namespace assay {

struct Limits {
  double timeout = 0;  // seconds; 0 is none
  std::uint64_t max_output = UINT64_MAX;
  std::stop_token stop;
};

struct Ending {
  enum class Kind { exited, signalled, timed_out, flooded, stopped };
  Kind kind = Kind::exited;
  int code = 0;  // the exit code or the signal
  int wait_status = 0;
  bool lingered = false;  // a child still held the output when assay stopped reading
  bool left_processes = false;

  bool succeeded() const { return kind == Kind::exited && code == 0; }
};

Ending ending_of(int wait_status);

// "SEGV" for 11.
std::string signal_name(int signal);

struct Streams {
  Sink out;
  Sink err;  // if empty, standard error goes to `out`
  // A child may still hold the pipes when the process has exited. Reading goes on for one second,
  // or for as long as this says that standard output is incomplete.
  std::function<bool()> expects_more;
};

Ending run_piped(const Command& command, const Streams& streams, const Limits& limits);

// What a helper such as git prints. Throws Error, with its own words, unless it exits with 0.
std::string output_of(const Command& command, const Limits& limits = {});

// "exited with 2", "timed out".
std::string ending_text(const Ending& ending);

struct OutputFiles {
  std::string out;
  std::string err;  // if empty, standard error goes to `out`
  // Appending keeps the output in order with what other processes append to the file. But a program
  // that goes back to finish a header, as those that write audio do, needs this off.
  bool append = true;
  Sink echo;  // if given, gets the content of `out` as it grows
};

struct FileEnding {
  Ending ending;
  Content out;
  std::optional<Content> err;
};

FileEnding run_to_files(const Command& command, const OutputFiles& files, const Limits& limits);

}  // namespace assay
