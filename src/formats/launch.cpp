#include "formats/launch.hpp"

#include <fmt/core.h>

#include <csignal>

#include "formats/script.hpp"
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
  std::string folder = name == "tmp" ? attempt.stem + ".tmp" : attempt.suite_tmp;
  make_folders(folder);
  return folder;
}

std::vector<std::string> expand_command(const Test& test, const PlaceholderValue& value,
                                        const std::string& cwd) {
  const Settings& settings = *test.settings;
  const auto argument = [&](std::string_view name) {
    const bool relative = name == "test" || name == "dir";
    return relative ? as_argument(relative_path(value(name), cwd)) : value(name);
  };
  if (!settings.shell) return expand_argv(settings.command, argument);
  return {"/bin/sh", "-c", expand_for_shell(settings.command.front(), argument)};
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
  if (!settings.command.empty()) command.argv = expand_command(test, value, cwd);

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
      // That is how sh passes on the death of the program that it ran.
      if (settings.shell && ending.code > 128 && ending.code <= 128 + SIGSYS) {
        return signal_failure(ending.code - 128);
      }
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

std::string exit_code_text(int code) { return fmt::format("exit code {}", code); }

void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending) {
  if (ending.lingered) {
    verdict.notes.emplace_back("the test exited, but a child process still held its output open");
    if (verdict.recording) verdict.recording->cut_short = true;
  }
  if (verdict.outcome.status != Status::fail) return;
  if (std::string note = script_warning(test.path); !note.empty()) {
    verdict.notes.push_back(std::move(note));
  }
}

}  // namespace assay
