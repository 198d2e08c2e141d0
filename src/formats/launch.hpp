// From a test's settings to a command, and from an abnormal end to a verdict. All formats share it.
#pragma once

#include "formats/format.hpp"
#include "sys/process.hpp"

namespace assay {

// The absolute path that a setting such as `reference` names for this test.
std::string expand_path(std::string_view text, const Test& test);

// The same for a glob, in which the values of placeholders are plain text.
std::string expand_glob(std::string_view text, const Test& test);

// The same where {tmp} and {suite_tmp} have values too, which need not make a path.
std::string expand_text(std::string_view text, const Test& test, const Attempt& attempt);

// A path for messages, from the project root.
std::string project_path(const Test& test, std::string_view path);

// "./-x" for "-x", so that no program takes it for an option.
std::string as_argument(std::string path);

// `default_cwd` and `env` are the format's, and the settings win over them. The arguments are left
// empty if the settings give no command.
Command command_of(const Test& test, const Attempt& attempt, std::string_view default_cwd,
                   EnvChanges env);

// A command that serves the test, such as `skip-unless`. It starts in the project root.
Command side_command(const CommandLine& line, const Test& test, const Attempt& attempt);

// As one could type it into a shell.
std::string command_text(const Command& command);

// The test's path from the command's working folder.
std::string test_argument(const Test& test, const Command& command);

Limits limits_of(const Test& test, const Attempt& attempt);

// For a signal, a timeout, a flood, a stopped run or `skip-exit`; else nothing. A flood fails with
// `flood_cause`.
std::optional<Verdict> abnormal_verdict(const Test& test, const Ending& ending, Cause flood_cause);

// What is wrong with the exit code; empty if it is one that the settings expect.
std::string exit_problem(const Exits& exits, int code);

std::string exit_code_text(int code);

// For an abnormal end, or a wrong exit code; nothing if the output is to be judged.
std::optional<Verdict> ending_verdict(const Test& test, const Ending& ending);

// Runs the command with its output in pipes; under `isolate`, in a private view.
Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command,
                      const Streams& streams);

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

// Notes on how the process behaved, and on what may have made it fail.
void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending);

}  // namespace assay
