#include "formats/launch.hpp"

#include <fmt/core.h>

#include <csignal>

#include "formats/script.hpp"
#include "formats/views.hpp"
#include "match/glob.hpp"
#include "model/placeholders.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Every path here is absolute.
std::string test_placeholder(std::string_view name, const Test& test) {
  if (name == "name") return std::string(file_name(test.path));
  if (name == "stem") return std::string(stem_of(test.path));
  if (name == "test") return test.path;
  if (name == "dir") return std::string(folder_of(test.path));
  if (name == "root") return test.settings->root;
  if (name == "variant") return test.variant;
  throw Error(fmt::format("{{{}}} has no value here", name));
}

std::string attempt_placeholder(std::string_view name, const Test& test, const Attempt& attempt) {
  if (name != "tmp" && name != "suite_tmp") return test_placeholder(name, test);
  if (attempt.stem.empty()) return fmt::format("/{{{}}}", name);
  std::string folder = name == "tmp" ? attempt.stem + ".tmp" : attempt.suite_tmp;
  make_folders(folder);
  return folder;
}

std::vector<std::string> expand_command(const CommandLine& line, const PlaceholderValue& value,
                                        const std::string& cwd) {
  const auto argument = [&](std::string_view name) {
    const bool relative = name == "test" || name == "dir";
    return relative ? as_argument(relative_path(value(name), cwd)) : value(name);
  };
  if (!line.shell) return expand_argv(line.words, argument);
  return {"/bin/sh", "-c", expand_for_shell(line.words.front(), argument)};
}

Verdict signal_failure(int signal) {
  return failure(Cause::signal,
                 fmt::format("killed by signal {} (SIG{})", signal, signal_name(signal)));
}

}  // namespace

std::string expand_path(std::string_view text, const Test& test) {
  return absolute_path(
      expand(text, [&](std::string_view name) { return test_placeholder(name, test); }),
      test.settings->root);
}

std::string expand_glob(std::string_view text, const Test& test) {
  return absolute_path(
      expand(text, [&](std::string_view name) { return glob_quote(test_placeholder(name, test)); }),
      glob_quote(test.settings->root));
}

std::string expand_text(std::string_view text, const Test& test, const Attempt& attempt) {
  return expand(text,
                [&](std::string_view name) { return attempt_placeholder(name, test, attempt); });
}

std::string project_path(const Test& test, std::string_view path) {
  return relative_path(path, test.settings->root);
}

std::string as_argument(std::string path) {
  return path.starts_with('-') ? "./" + path : std::move(path);
}

Command command_of(const Test& test, const Attempt& attempt, std::string_view default_cwd,
                   EnvChanges env) {
  const Settings& settings = *test.settings;
  const PlaceholderValue value = [&](std::string_view name) {
    return attempt_placeholder(name, test, attempt);
  };
  const auto path_from = [&](std::string_view text) {
    return absolute_path(expand(text, value), settings.root);
  };

  Command command{.env = std::move(env), .foreground = bool(attempt.interactive)};
  const std::string cwd = settings.cwd.empty() ? std::string(default_cwd) : path_from(settings.cwd);
  if (cwd != start_folder()) command.env["PWD"] = command.cwd = cwd;
  if (!settings.command.empty()) command.argv = expand_command(settings.command, value, cwd);

  const auto variant = test.variant.empty() ? std::nullopt : std::optional(test.variant);
  command.env["TEST_WINVER"] = command.env["TEST_VARIANT"] = variant;
  command.env["TEST_BATCH"] = attempt.interactive ? "0" : "1";
  for (const auto& [name, text] : settings.env) {
    command.env[name] = text ? std::optional(expand(*text, value)) : std::nullopt;
  }
  for (const auto& [name, text] : attempt.env) command.env[name] = text;
  std::string path;
  for (const std::string& folder : settings.first_on_path) path += folder + ":";
  for (const std::string& folder : settings.path) path += path_from(folder) + ":";
  if (!path.empty()) command.env["PATH"] = path + search_path(command);

  if (attempt.interactive) command.input.clear();
  if (!settings.input.empty()) {
    if (std::string input = path_from(settings.input); exists(input)) command.input = input;
  }
  return command;
}

Command side_command(const CommandLine& line, const Test& test, const Attempt& attempt) {
  Test side = test;
  Settings& settings = own_settings(side);
  settings.command = line;
  settings.cwd.clear();
  settings.input.clear();
  return command_of(side,
                    {.stem = attempt.stem, .suite_tmp = attempt.suite_tmp, .env = attempt.env},
                    settings.root, {});
}

std::string command_text(const Command& command) {
  const std::vector<std::string>& argv = command.argv;
  std::string text =
      command.cwd.empty() ? "" : fmt::format("cd {} && ", shell_quote(shown_path(command.cwd)));
  const bool script = argv.size() == 3 && argv[0] == "/bin/sh" && argv[1] == "-c";
  if (script) text += command.input == "/dev/null" ? argv[2] : fmt::format("({})", argv[2]);
  for (std::size_t i = 0; !script && i < argv.size(); ++i)
    text += (i == 0 ? "" : " ") + shell_quote(argv[i]);
  if (command.input != "/dev/null" && !command.input.empty()) {
    text += " < " + shell_quote(relative_path(command.input,
                                              command.cwd.empty() ? start_folder() : command.cwd));
  }
  return text;
}

std::string test_argument(const Test& test, const Command& command) {
  return as_argument(relative_path(test.path, command.cwd.empty() ? start_folder() : command.cwd));
}

Limits limits_of(const Test& test, const Attempt& attempt) {
  return {test.settings->timeout, test.settings->max_output, attempt.stop};
}

std::optional<Verdict> abnormal_verdict(const Test& test, const Ending& ending, Cause flood_cause) {
  const Settings& settings = *test.settings;
  switch (ending.kind) {
    case Ending::Kind::exited:
      // That is how sh passes on the death of the program that it ran. Where any exit code would
      // do, the test may be a script of its own.
      if (ending.code > 128 && ending.code <= 128 + SIGRTMAX &&
          (settings.command.shell || settings.exits.any || !settings.exits.line.empty())) {
        return signal_failure(ending.code - 128);
      }
      if (ending.code == settings.exits.skip)
        return verdict_of(Status::skip, exit_code_text(ending.code));
      break;
    case Ending::Kind::signalled: return signal_failure(ending.code);
    case Ending::Kind::timed_out:
      return failure(Cause::timeout, fmt::format("timeout after {:g}s", settings.timeout));
    case Ending::Kind::flooded:
      return failure(flood_cause, fmt::format("the output passed the limit of {} (max-output)",
                                              size_text(settings.max_output)));
    case Ending::Kind::stopped: return verdict_of(Status::not_run, "stopped while it ran");
  }
  return std::nullopt;
}

std::string exit_problem(const Exits& exits, int code) {
  if (exits.any || code == exits.code.value_or(0)) return {};
  return exit_code_text(code) +
         (exits.code.value_or(0) == 0 ? "" : fmt::format(", not {}", *exits.code));
}

std::string exit_code_text(int code) { return fmt::format("exit code {}", code); }

std::optional<Verdict> ending_verdict(const Test& test, const Ending& ending) {
  if (auto verdict = abnormal_verdict(test, ending, Cause::mismatch)) return verdict;
  std::string problem = exit_problem(test.settings->exits, ending.code);
  return problem.empty() ? std::nullopt
                         : std::optional(failure(Cause::exit_code, std::move(problem)));
}

Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command,
                      const Streams& streams) {
  std::optional<Views::Lease> view;
  if (attempt.views != nullptr && test.settings->isolate.value_or(false))
    view.emplace(*attempt.views, test, command);
  const Ending ending = run_piped(command, streams, limits_of(test, attempt));
  if (view) view->ended(ending);
  return ending;
}

CapturedRun run_and_capture(const Test& test, const Attempt& attempt, const Command& command,
                            OutputFiles files) {
  files.echo = attempt.interactive;
  CapturedRun run{run_to_files(command, files, limits_of(test, attempt))};
  const int code = run.files.ending.code;
  const Exits& exits = test.settings->exits;
  run.verdict = ending_verdict(test, run.files.ending);
  const bool line_may_tell =
      run.verdict && run.verdict->outcome.cause == Cause::exit_code && !exits.code;
  if (code != 0 && !exits.line.empty() && (!run.verdict || line_may_tell)) {
    std::swap(run.verdict, run.unless_compared);
    append_to_file(files.out, replace_all(exits.line, "{code}", std::to_string(code)) + "\n");
    run.files.out = Content::of_file(files.out);
  }
  return run;
}

void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending) {
  if (ending.lingered) {
    verdict.notes.emplace_back("the test exited, but a child process still held its output open");
    if (can_accept(verdict)) {
      verdict.unacceptable =
          "its output may be cut short, since a child process still held it open; have the test "
          "wait for the child, or redirect the child's output";
    }
  }
  if (verdict.outcome.status != Status::fail) return;
  if (std::string note = script_warning(test.path); !note.empty()) {
    verdict.notes.push_back(std::move(note));
  }
}

}  // namespace assay
