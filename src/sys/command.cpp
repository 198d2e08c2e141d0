#include "sys/command.hpp"

#include <unistd.h>

#include <cstdlib>
#include <cstring>

#include <algorithm>
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

namespace {

// Not read from /proc, where the archive's loader has arguments of its own before assay's.
std::vector<std::string> typed_arguments;

}  // namespace

void note_own_arguments(std::span<const std::string> arguments) {
  typed_arguments.assign(arguments.begin(), arguments.end());
}

std::string own_command_line() {
  std::string line = "assay";
  for (const std::string& word : typed_arguments) line += " " + shell_quote(word);
  return clip(line, 2 * kibibyte);
}

bool was_typed(std::string_view argument) {
  return std::ranges::count(typed_arguments, argument) != 0;
}

std::optional<std::string> env_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> env_value(const Command& command, const char* name) {
  const auto changed = command.env.find(name);
  return changed != command.env.end() ? changed->second : env_value(name);
}

EnvChanges changes_to(std::string_view environment) {
  EnvChanges changes;
  for (char** entry = environ; *entry != nullptr; ++entry)
    changes.try_emplace(std::string(*entry, std::strcspn(*entry, "=")));
  for (const std::string_view entry : split_words(environment, {"\0", 1})) {
    const std::size_t equals = entry.find('=');
    if (equals != std::string_view::npos)
      changes[std::string(entry.substr(0, equals))] = entry.substr(equals + 1);
  }
  std::erase_if(
      changes, [](const auto& change) { return env_value(change.first.c_str()) == change.second; });
  // A shell keeps these for itself.
  for (const char* name : {"_", "SHLVL", "PWD", "OLDPWD"}) changes.erase(name);
  return changes;
}

std::string search_path(const Command& command) {
  return env_value(command, "PATH").value_or("/usr/bin:/bin");
}

// execvp would search assay's PATH, not the one that --path and `env` made.
std::string find_program(const Command& command) {
  const std::string& name = command.argv.front();
  if (contains(name, '/')) return name;
  const std::string path = search_path(command);
  for (const std::string_view folder : split_words(path, ":")) {
    std::string candidate = join(folder, name);
    if (is_executable(join(command.cwd, candidate))) return candidate;
  }
  return {};
}

}  // namespace assay
