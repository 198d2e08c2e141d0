// Judges the way that a test's command ended. All formats share it.
#pragma once

#include "formats/test_process.hpp"
#include "sys/spool.hpp"

namespace assay {

// For a signal, a timeout, a flood, a stopped run or `skip-exit`; else nothing. A flood fails with
// `flood_cause`.
std::optional<Verdict> abnormal_verdict(const Test& test, const Ending& ending, Cause flood_cause);

// What is wrong with the exit code; empty if it is one that the settings expect.
std::string exit_problem(const Test& test, int code);

std::string exit_code_text(int code);
// The test says that it could not do its work, or a shell that a program did not start or
// was ended by a signal.
bool is_hard_error(int code);

// For an abnormal end, or a wrong exit code; nothing if the output is to be judged.
std::optional<Verdict> ending_verdict(const Test& test, const Ending& ending);

// Adds an output that was not compared to the verdict, if that is to show it. Its last line is the
// reason for a skip.
void settle_output(Verdict& verdict, const Attempt& attempt, Spool& output);

// Runs the command with its output in files, and adds the `exit-line`. There is a verdict only if
// the way that it ended decides.
struct CapturedRun {
  FileEnding files;
  std::optional<Verdict> verdict;
  // The exit code is told in standard output. If that is not compared, this is the verdict.
  std::optional<Verdict> unless_compared;
};
CapturedRun run_and_capture(const Test& test, const Attempt& attempt, const Command& command,
                            OutputFiles files);

// A stream of a captured run, once it has been judged.
struct CapturedStream {
  std::string name;
  const Content& content;
  std::string path;
  bool explained = false;  // the verdict's differences already show it
};

// Removes the file if nothing will need it, and else adds its end to the verdict.
void settle_stream(Verdict& verdict, const Attempt& attempt, const Ending& ending,
                   CapturedStream stream);

// Notes on how the process behaved, and on what may have made it fail. Every format calls it last.
void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending);

}  // namespace assay
