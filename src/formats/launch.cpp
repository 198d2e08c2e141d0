#include "formats/launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/script.hpp"
#include "match/glob.hpp"
#include "match/shell_words.hpp"
#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/search_list.hpp"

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
  std::string folder = name == "tmp" ? attempt.tmp : attempt.suite_tmp;
  make_folders(folder);
  return folder;
}

void set_arguments(Command& command, const CommandLine& line, const PlaceholderValue& value,
                   const std::string& cwd) {
  const auto argument = [&](std::string_view name) {
    const bool relative = name == "test" || name == "dir";
    return relative ? as_argument(relative_path(value(name), cwd)) : value(name);
  };
  if (line.shell) return command.set_script(expand_for_shell(line.words.front(), argument));
  command.argv = expand_argv(line.words, argument);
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

std::string interpreter_of(const Test& test) {
  const std::string& text = core_keys.interpreter.of(test);
  if (text.empty()) return {};
  std::string path = expand_path(text, test);
  return text.find_first_of("/{") != std::string::npos || is_file(path) ? path : text;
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

  Command command{.env = std::move(env), .foreground = attempt.options->interactive};
  command.terminal = core_keys.terminal.of(settings) && !command.foreground;
  const std::string cwd = core_keys.cwd.of(settings).empty()
                              ? std::string(default_cwd)
                              : path_from(core_keys.cwd.of(settings));
  if (cwd != start_folder()) command.env["PWD"] = command.cwd = cwd;
  if (const CommandLine& line = core_keys.command.of(test); !line.empty())
    set_arguments(command, line, value, cwd);

  const auto variant = test.variant.empty() ? std::nullopt : std::optional(test.variant);
  for (const char* name : {"TEST_WINVER", "TEST_VARIANT"}) command.env.try_emplace(name, variant);
  if (core_keys.interpreter.is_set(settings))
    command.env.try_emplace("TEST_INTERPRETER", interpreter_of(test));
  command.env.try_emplace("TEST_BATCH", attempt.options->interactive ? "0" : "1");
  for (const auto& [name, text] : core_keys.env.of(settings)) {
    command.env[name] = text ? std::optional(expand(*text, value)) : std::nullopt;
  }
  for (const auto& [name, text] : attempt.env) command.env[name] = text;
  std::string path;
  for (const std::string& folder : core_keys.first_on_path.of(settings))
    path += search_list_entry(folder) + ":";
  for (const std::string& folder : core_keys.path.of(settings))
    path += search_list_entry(path_from(folder)) + ":";
  if (!path.empty()) command.env["PATH"] = path + search_path(command);

  if (attempt.options->interactive) command.input.clear();
  if (!core_keys.input.of(settings).empty()) {
    // A target may have one that home lacks.
    if (std::string input = path_from(core_keys.input.of(settings));
        attempt.visit != nullptr || exists(input))
      command.input = input;
  }
  return command;
}

Command side_command(const CommandLine& line, const Test& test, const Attempt& attempt) {
  Test side = test;
  Settings& settings = own_settings(side);
  core_keys.command.set(settings, line);
  core_keys.cwd.unset(settings);
  core_keys.input.unset(settings);
  core_keys.terminal.set(settings, false);
  return command_of(side,
                    {.stem = attempt.stem,
                     .tmp = attempt.tmp,
                     .suite_tmp = attempt.suite_tmp,
                     .env = attempt.env},
                    settings.root, {});
}

std::string command_text(const Command& command) {
  const std::vector<std::string>& argv = command.argv;
  std::string text =
      command.cwd.empty() ? "" : fmt::format("cd {} && ", shell_quote(shown_path(command.cwd)));
  const bool script = command.through_shell;
  if (script) text += command.input == "/dev/null" ? argv[2] : fmt::format("({})", argv[2]);
  for (std::size_t i = 0; !script && i < argv.size(); ++i)
    text += (i == 0 ? "" : " ") + shell_quote(argv[i]);
  if (command.input != "/dev/null" && !command.input.empty()) {
    text += " < " + shell_quote(relative_path(command.input,
                                              command.cwd.empty() ? start_folder() : command.cwd));
  }
  return text;
}

Texts lines_to_prepare(const Command& command) {
  std::string unset;
  std::string exported;
  for (const auto& [name, value] : command.env) {
    if (!is_shell_name(name)) continue;
    const std::optional<std::string> own = env_value(name.c_str());
    if (name == "PWD" || name == running_folders || value == own) continue;
    if (!value) {
      unset += " " + name;
    } else if (name == "TEST_OUT") {
      exported += " TEST_OUT=/dev/stdout";
    } else if (own && value->ends_with(":" + *own)) {
      exported += fmt::format(R"( {0}={1}"${0}")", name,
                              shell_quote(value->substr(0, value->size() - own->size())));
    } else {
      exported += fmt::format(" {}={}", name, shell_quote(*value));
    }
  }
  Texts lines{"cd " + shell_quote(absolute_path(command.cwd))};
  if (command.umask) lines.push_back(fmt::format("umask {:03o}", *command.umask));
  if (!unset.empty()) lines.push_back("unset" + unset);
  if (!exported.empty()) lines.push_back("export" + exported);
  return lines;
}

std::string line_to_type(const Command& command) {
  std::string words;
  for (const std::string& word : command.argv) words += shell_quote(word) + " ";
  if (!command.input.empty()) words += "< " + shell_quote(command.input);
  return fmt::format("({} && {})", fmt::join(lines_to_prepare(command), " && "), trim(words));
}

std::vector<std::string> own_arguments(const Test& test, const Command& command) {
  const std::string path = test_argument(test, command);
  const ScriptHead head = read_script_head(test.path);
  if (head.binary || !head.interpreter.empty()) return command_for(head, path);
  if (is_executable(test.path)) return {"/bin/sh", path};
  // It may be mere data, and prose must never run as commands.
  throw Error(fmt::format("cannot start {}: it has no #! line and is not executable",
                          project_path(test, test.path)));
}

std::string test_argument(const Test& test, const Command& command) {
  return as_argument(relative_path(test.path, command.cwd.empty() ? start_folder() : command.cwd));
}

}  // namespace assay
