// From a test's settings to a command. All formats share it.
#pragma once

#include "formats/format.hpp"
#include "sys/command.hpp"

namespace assay {

// The variable that names the build folders whose entries are running, a line for each.
inline constexpr const char* running_folders = "ASSAY_RUNNING_FOLDERS";

// The absolute path that a setting such as `reference` names for this test.
std::string expand_path(std::string_view text, const Test& test);

// The same for a glob, in which the values of placeholders are plain text.
std::string expand_glob(std::string_view text, const Test& test);

// The same where {tmp} and {suite_tmp} have values too, which need not make a path.
std::string expand_text(std::string_view text, const Test& test, const Attempt& attempt);

// The value of `interpreter`: absolute, or a name on PATH. Empty if it is not set.
std::string interpreter_of(const Test& test);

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

// Lines for sh that give the command's folder and environment to what follows them.
Texts lines_to_prepare(const Command& command);

// The whole of it, as one line for any shell.
std::string line_to_type(const Command& command);

// Those that start the test's own file: through its #! line, as a program, or in sh. Throws Error
// if it is none of those.
std::vector<std::string> own_arguments(const Test& test, const Command& command);

// The test's path from the command's working folder.
std::string test_argument(const Test& test, const Command& command);

}  // namespace assay
