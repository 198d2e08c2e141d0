#include "formats/micropython/script_run.hpp"

#include <fmt/format.h>

#include <cmath>

#include <mutex>

#include "boards/raw_repl.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "formats/micropython/typing.hpp"
#include "formats/script.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"
#include "trace/traced_thread.hpp"

namespace assay::micropython {
namespace {

std::string with_plain_line_ends(std::string_view text) {
  return replace_all(replace_all(text, "\r\r\n", "\n"), "\r\n", "\n");
}

bool is_typed(const std::string& script, const TreePlace& place) {
  return is_for_command_line(place) && file_name(script).starts_with("repl_");
}

// From the "# cmdline: WORDS" among its first comments.
Texts arguments_in(const std::string& script) {
  Texts words;
  const std::string head = read_head(script);
  for (std::string_view line : split_lines(without_bom(head))) {
    if (!line.starts_with('#')) break;
    if (!consume(line, "# cmdline:")) continue;
    for (const std::string_view word : split_words(line)) words.emplace_back(word);
  }
  return words;
}

ScriptRun ended(const Test& test, const Ending& ending, std::string_view output) {
  ScriptRun run{
      with_plain_line_ends(output), abnormal_verdict(test, ending, Cause::mismatch), {}, ending};
  if (run.abnormal || ending.code == 0) return run;
  run.raised = ending.code == 1 && contains(run.output, "Traceback (most recent call last):")
                   ? board::uncaught(run.output)
                   : failure(Cause::exit_code, exit_code_text(ending.code));
  return run;
}

ScriptRun run_process(const Test& test, const Attempt& attempt, Command command) {
  std::string output;
  const Ending ending = run_with_pipes(test, attempt, std::move(command), {appending_to(output)});
  return ended(test, ending, output);
}

}  // namespace

Command python_command(const Test& test, const Attempt& attempt, const TreePlace& place,
                       std::string_view cwd) {
  EnvChanges env{{"PYTHONIOENCODING", "utf-8"}};
  if (!place.tree.empty()) {
    env["MICROPYPATH"] = fmt::format(
        ".frozen:{0}/extmod:{0}/lib/micropython-lib/python-stdlib/unittest", folder_of(place.tree));
  }
  Command command = command_of(test, attempt, cwd, std::move(env));
  command.argv.clear();
  command.through_shell = false;
  return command;
}

// `python3` may be a shim, such as pyenv's, that takes ten times as long to start as the program
// behind it. run-tests.py pays that only once too.
std::string cpython_for(const Command& command) {
  static std::mutex mutex;
  static NamedTexts programs;  // by PATH
  if (const auto named = env_value(command, "MICROPY_CPYTHON3")) return *named;
  const auto ask = [&] {
    return std::string(trim(output_of(
        {.argv = {"python3", "-BSc", "import sys; print(sys.executable)"}, .env = command.env},
        {.timeout = 60})));
  };
  if (is_traced()) return ask();  // what the shim reads is an input of each test
  const std::scoped_lock lock(mutex);
  std::string& program = programs[search_path(command)];
  if (program.empty()) program = ask();
  return program;
}

bool is_for_command_line(const TreePlace& place) {
  return !place.tree.empty() &&
         (place.name.starts_with("cmdline/") || place.name.starts_with("feature_check/"));
}

Command interpreter_command(const Test& test, const Attempt& attempt, const std::string& script,
                            const TreePlace& place) {
  if (!is_for_command_line(place)) {
    Command command = python_command(test, attempt, place, folder_of(script));
    command.argv = {interpreter_of(test), "-X", "emit=bytecode", script};
    return command;
  }
  Command command = python_command(test, attempt, place, place.tree);
  command.argv = arguments_in(script);
  command.argv.insert(command.argv.begin(), interpreter_of(test));
  if (is_typed(script, place)) {
    command.env["HOME"] = std::nullopt;  // or it would rewrite the user's history of typed lines
  } else {
    command.argv.push_back(relative_path(script, absolute_path(command.cwd)));
  }
  return command;
}

ScriptRun run_in_interpreter(const Test& test, const Attempt& attempt, const std::string& script,
                             const TreePlace& place) {
  Command command = interpreter_command(test, attempt, script, place);
  if (!is_typed(script, place)) return run_process(test, attempt, std::move(command));
  std::string output;
  const Ending ending =
      type_at_prompt(std::move(command), script, limits_of(test, attempt), output);
  return ended(test, ending, output);
}

ScriptRun run_in_cpython(const Test& test, const Attempt& attempt, const TreePlace& place) {
  Attempt quiet = attempt;
  quiet.echo = {};
  Command command = python_command(test, quiet, place, folder_of(test.path));
  command.argv = {cpython_for(command), "-BS", test.path};
  return run_process(test, quiet, std::move(command));
}

// A script that the board has no room to compile never prints its first line.
ScriptRun run_on_board(const Test& test, board::Board& board, const std::string& script) {
  constexpr std::string_view sign_of_life = "the script has started";
  const std::string text = board::script_for_board(script);
  board.reset();
  board::start_script(
      board, fmt::format("print('{}'){}{}", sign_of_life, text.starts_with('#') ? "" : "\n", text));
  const double timeout = core_keys.timeout.of(test);
  const auto result = board::await_result(board, timeout > 0 ? run_time() + timeout : HUGE_VAL);
  const std::string whole = with_plain_line_ends(result ? result->output : board.input);
  std::string_view output = whole;
  const bool has_started = consume(output, sign_of_life) && consume(output, "\n");
  ScriptRun run{std::string(output)};
  if (!result) {
    run.abnormal = board::unfinished_verdict(test, board);
  } else if (!has_started && contains(result->traceback, "MemoryError")) {
    run.abnormal = verdict_of(Status::skip, "it is too large for the board");
  } else if (!result->traceback.empty()) {
    run.raised = board::uncaught(result->traceback);
  } else if (!has_started) {
    throw board::BoardFault("it did not start the script");
  }
  return run;
}

}  // namespace assay::micropython
