// What running a test of a build folder takes, whatever its harness.
#pragma once

#include "formats/ending.hpp"

namespace assay {

// For the FormatFacts of a build format that has program_of().
std::vector<const AnyKey*> case_keys();

// The test, with the timeout of its harness unless the user has set one.
Test with_harness_timeout(Test test, double seconds);

// The settings win over `cwd` and `env`.
Command entry_command(const Test& test, const Attempt& attempt, Texts argv, std::string_view cwd,
                      EnvChanges env);

// For Format::program_of(). `command` is the entry's whole one, which starts with the program.
CaseProgram entry_program(Command command, double timeout);

// `command` builds it.
Verdict not_built(const std::string& file, std::string_view command);

// For a test that its harness expects to fail: a failure is then a known bug, and a pass is a
// failure. `mark` is what says so in the project.
void expect_failure(Verdict& verdict, std::string_view mark);

// Adds the output and the notes. A test that is assay, and has refused to run the folder that it is
// a test of, becomes a skip.
void settle_entry(Verdict& verdict, const Test& test, const Attempt& attempt, const Ending& ending,
                  Spool& output);

// Whether this assay was started by a test of the folder, so that running it would never end.
bool is_already_running(const std::string& folder);
[[noreturn]] void throw_already_running(const std::string& folder);

}  // namespace assay
