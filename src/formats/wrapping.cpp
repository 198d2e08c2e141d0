#include "formats/wrapping.hpp"

#include <fmt/format.h>

#include "formats/launch.hpp"
#include "match/shell_words.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool has_program(Command command, const std::string& name) {
  command.argv = {name};
  return is_file(join(absolute_path(command.cwd), find_program(command)));
}

Texts wrapper_words(const Test& test, const Attempt& attempt, const Command& command) {
  Texts words;
  for (const std::string& word : core_keys.wrap.of(test))
    words.push_back(expand_text(word, test, attempt));
  if (words.empty()) return words;
  if (contains(words.front(), '/'))
    words.front() = absolute_path(words.front(), test.settings->root);
  if (attempt.visit == nullptr && !has_program(command, words.front()))
    throw Error(
        fmt::format("cannot start the wrapper {}: there is no such program", words.front()));
  return words;
}

// A program with its arguments and redirections, of which the shell is no real part.
bool is_one_program(const Command& command) {
  if (!command.through_shell || command.argv.size() != 3 ||
      contains(trim(command.argv.back()), '\n'))
    return false;
  const std::vector<ShellWord> words = shell_words(command.argv.back());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& text = words[i].text;
    const bool redirects =
        text == "<" || text == ">" || (text == "&" && i != 0 && words[i - 1].text == ">");
    if (words[i].is_operator && !redirects) return false;
  }
  return !words.empty() && has_program(command, words.front().text);
}

}  // namespace

std::string wrapper_text(const Test& test, const Attempt& attempt, const Command& command) {
  std::string text;
  for (const std::string& word : wrapper_words(test, attempt, command))
    text += shell_quote(word) + " ";
  return text;
}

// A missing program is left to fail as it would otherwise.
void wrap_command(const Test& test, const Attempt& attempt, Command& command) {
  if (core_keys.wrap.of(test).empty() ||
      (attempt.visit == nullptr && !has_program(command, command.argv.front())))
    return;
  if (is_one_program(command)) {
    command.argv.back().insert(0, wrapper_text(test, attempt, command));
  } else {
    const Texts words = wrapper_words(test, attempt, command);
    command.argv.insert(command.argv.begin(), words.begin(), words.end());
  }
}

}  // namespace assay
