#include "sys/command.hpp"

#include <cstdlib>

#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

namespace {

// Not read from /proc, where the archive's loader has arguments of its own before assay's.
std::string command_line = "assay";

}  // namespace

void note_own_arguments(std::span<const std::string> arguments) {
  for (const std::string& word : arguments) command_line += " " + shell_quote(word);
}

std::string own_command_line() { return clip(command_line, 2 * kibibyte); }

std::optional<std::string> env_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<std::string> env_value(const Command& command, const char* name) {
  const auto changed = command.env.find(name);
  return changed != command.env.end() ? changed->second : env_value(name);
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
