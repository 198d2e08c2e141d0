#include "formats/build_entry.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::string_view refusal = "is the build folder that started this assay";

}  // namespace

std::vector<const AnyKey*> case_keys() {
  return {&core_keys.split, &core_keys.batch, &core_keys.arguments};
}

Test with_harness_timeout(Test test, double seconds) {
  if (!core_keys.timeout.is_set(*test.settings))
    core_keys.timeout.set(own_settings(test), std::max(seconds, 0.0));
  return test;
}

Command entry_command(const Test& test, const Attempt& attempt, Texts argv, std::string_view cwd,
                      EnvChanges env) {
  env[running_folders] = env_value(running_folders).value_or("") + "\n" + test.entry->file;
  Command command = command_of(test, attempt, cwd, std::move(env));
  command.argv = std::move(argv);
  command.through_shell = false;
  return command;
}

CaseProgram entry_program(Command command, double timeout) {
  Texts arguments(command.argv.begin() + 1, command.argv.end());
  command.argv.resize(1);
  std::string file = absolute_path(find_program(command), absolute_path(command.cwd));
  return {std::move(file), std::move(command), std::move(arguments), timeout};
}

Verdict not_built(const std::string& file, std::string_view command) {
  return failure(Cause::setup, fmt::format("{} is not built; run `{}`, or add --build",
                                           shown_path(file), command));
}

void expect_failure(Verdict& verdict, std::string_view mark) {
  Outcome& outcome = verdict.outcome;
  if (outcome.status == Status::pass) {
    outcome.status = Status::fail;
    outcome.cause = Cause::known_bug_fixed;
    outcome.message = fmt::format("it passed, but {} says that it fails", mark);
  } else if (outcome.status == Status::fail) {
    outcome.status = Status::known_bug;
    outcome.cause = Cause::none;
    outcome.message = fmt::format("known bug ({}): {}", mark, outcome.message);
  }
}

void settle_entry(Verdict& verdict, const Test& test, const Attempt& attempt, const Ending& ending,
                  Spool& output) {
  constexpr int could_not_start = 2;
  if (ending.kind == Ending::Kind::exited && ending.code == could_not_start &&
      verdict.outcome.status == Status::fail && contains(last_line(output.end()), refusal)) {
    verdict = verdict_of(Status::skip, "it is assay itself, and would run this folder again");
    return;
  }
  add_process_notes(verdict, test, ending);
  settle_output(verdict, attempt, output);
}

bool is_already_running(const std::string& folder) {
  const std::string folders = env_value(running_folders).value_or("");
  return std::ranges::any_of(split_words(folders, "\n"), [&](std::string_view each) {
    return real_path(std::string(each)) == real_path(folder);
  });
}

void throw_already_running(const std::string& folder) {
  throw Error(fmt::format("no tests found: {} {}", shown_path(folder), refusal));
}

}  // namespace assay
