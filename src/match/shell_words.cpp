#include "match/shell_words.hpp"

#include <algorithm>
#include "model/text.hpp"

namespace assay {

std::vector<ShellWord> shell_words(std::string_view command) {
  std::vector<ShellWord> words;
  for (std::size_t i = indent_of(command); i < command.size() && command[i] != '#';
       i += indent_of(command.substr(i))) {
    ShellWord word{.begin = i, .is_operator = contains(shell_operators, command[i])};
    if (word.is_operator) word.text = command[i++];
    for (char quote = 0; !word.is_operator && i < command.size(); ++i) {
      const char c = command[i];
      if (quote == 0 && (is_space(c) || contains(shell_operators, c))) break;
      if (c == '\\' && quote != '\'' && i + 1 < command.size()) {
        word.text += command[++i];
      } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
        quote = quote == 0 ? c : '\0';
      } else {
        word.text += c;
      }
    }
    word.end = i;
    words.push_back(std::move(word));
  }
  return words;
}

bool is_shell_name(std::string_view name) {
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, is_word);
}

}  // namespace assay
