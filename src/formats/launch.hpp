// From a test's settings to a command, and from an abnormal end to a verdict. All formats share it.
#pragma once

#include "formats/format.hpp"
#include "sys/process.hpp"

namespace assay {

// The absolute path that a setting such as `reference` names for this test.
std::string expand_path(std::string_view text, const Test& test);

// A path for messages, from the project root.
std::string project_path(const Test& test, std::string_view path);

// "./-x" for "-x", so that no program takes it for an option.
std::string as_argument(std::string path);

// `default_cwd` and `env` are the format's, and the settings win over them. The arguments are left
// empty if the settings give no command.
Command command_of(const Test& test, const Attempt& attempt, std::string_view default_cwd,
                   EnvChanges env);

// The test's path from the command's working folder.
std::string test_argument(const Test& test, const Command& command);

Limits limits_of(const Test& test, const Attempt& attempt);

// For a signal, a timeout, a flood or a stopped run; nothing if the test exited by itself. A flood
// fails with `flood_cause`.
std::optional<Verdict> abnormal_verdict(const Test& test, const Ending& ending, Cause flood_cause);

std::string exit_code_text(int code);

// Notes on how the process behaved, and on what may have made it fail.
void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending);

}  // namespace assay
