#include "session/debugging.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cases/framework.hpp"
#include "formats/launch.hpp"
#include "formats/registry.hpp"
#include "formats/script.hpp"
#include "report/page.hpp"
#include "run/local_runner.hpp"
#include "settings/target_keys.hpp"
#include "sys/child.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

constexpr std::string_view follow_children =
#include "session/follow_children.gdb.inc"
    ;

// gdb starts the program through this script, so it gets none of the test's environment itself.
void write_starter(const std::string& path, const Command& command) {
  const Texts lines = lines_to_prepare(command);
  Content(fmt::format("unset LINES COLUMNS\n{}\nexec \"$@\" < {}\n", fmt::join(lines, "\n"),
                      shell_quote(command.input)))
      .save_as(path);
}

// gdb loads only a binary, by its whole path.
Texts binary_arguments(const Command& command) {
  const std::string found = find_program(command);
  const std::string path = absolute_path(found, absolute_path(command.cwd));
  if (found.empty() || !is_file(path))
    throw Error(fmt::format("cannot start {}: there is no such program", command.argv.front()));
  const ScriptHead head = read_script_head(path);
  Texts words =
      head.binary || !head.interpreter.empty() ? command_for(head, path) : Texts{"/bin/sh", path};
  words.insert(words.end(), command.argv.begin() + 1, command.argv.end());
  return words;
}

Command stopping_at_failure(const Test& test, Command command) {
  if (!test.as_case) return command;
  const Framework& framework = *format_named(test.as_case->framework).as_framework();
  return with_arguments(std::move(command), framework.arguments_to_break());
}

int run_debugger(Texts words, Command command, std::optional<std::string_view> input,
                 const std::string& folder) {
  if (input) Content(std::string(*input)).save_as(command.input = join(folder, "input"));
  write_starter(join(folder, "start"), command);
  const Texts program = binary_arguments(command);
  words.insert(words.begin() + 1,
               {"-q", "-iex", "set exec-wrapper /bin/sh " + shell_quote(join(folder, "start")),
                "-iex", "set startup-with-shell on"});
  // A shell or an interpreter is seldom what is at fault.
  if (program.size() != command.argv.size() || is_system_file(program.front())) {
    Content(std::string(follow_children)).save_as(join(folder, "follow.gdb"));
    words.insert(words.begin() + 1, {"-ix", join(folder, "follow.gdb")});
    note("this test is a script, so gdb follows the programs that it starts");
  }
  words.emplace_back("--args");
  words.insert(words.end(), program.begin(), program.end());

  Child debugger(
      {.argv = std::move(words), .env = {{"SHELL", "/bin/sh"}}, .input = "", .foreground = true},
      -1, -1);
  while (!becomes_readable(debugger.fd(), -1)) {
  }
  const Ending ending = ending_of(debugger.reap());
  return ending.kind == Ending::Kind::exited ? ending.code : exit_code_after(ending.code);
}

}  // namespace

int debug_test(const Test& test, const Texts& debugger, const std::string& state_folder) {
  if (venue_of(test) != Venue::home)
    throw Error(fmt::format("cannot debug {}: it runs on another machine", label(test)));
  const TemporaryFolder folder;
  Supervisor supervisor(Supervisor::Leftovers::end);
  LocalRunner runner({&test, 1}, {{.state_folder = state_folder}, join(folder.path(), "run"), warn},
                     1, supervisor.stop_token());
  std::optional<int> code;
  std::optional<Error> trouble;  // a format would make a verdict of it
  // Any later command, such as a clean-up routine, runs as usual.
  const auto intercept = [&](Command& command, std::optional<std::string_view> input) {
    if (code || trouble) return;
    supervisor.leave_ctrl_c_to_others(true);
    try {
      code = run_debugger(debugger, stopping_at_failure(test, command), input, folder.path());
    } catch (const Error& error) {
      trouble = error;
    }
    supervisor.leave_ctrl_c_to_others(false);
    command = {.argv = {"/bin/sh", "-c", ""}};
  };
  try {
    runner.start_intercepted(test, intercept, supervisor.stop_token());
  } catch (const Error& error) {
    if (!code) trouble = error;
  }
  if (code) return *code;
  if (supervisor.interruption() != 0) return exit_code_after(supervisor.interruption());
  throw Error(
      fmt::format("cannot debug {}: {}", label(test),
                  trouble ? trouble->what() : "it starts no program; `assay run` says why"));
}

}  // namespace assay
