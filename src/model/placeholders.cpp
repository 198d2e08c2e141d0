#include "model/placeholders.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay {
namespace {

// The name in the `{name}` that starts `text`; empty if there is none.
std::string_view placeholder_at(std::string_view text) {
  if (!consume(text, "{") || text.empty() || !is_letter(text.front())) return {};
  const std::size_t length = std::ranges::find_if_not(text, is_word) - text.begin();
  return text.substr(length).starts_with('}') ? text.substr(0, length) : std::string_view{};
}

// `fill` also gets all that has been written so far.
template <typename Fill>
std::string substitute(std::string_view text, Fill fill) {
  std::string result;
  while (!text.empty()) {
    const std::string_view inner = placeholder_at(text.substr(1));
    const std::string_view name = placeholder_at(text);
    if (!inner.empty() && text[0] == '{' && text.substr(inner.size() + 3).starts_with('}')) {
      result += text.substr(1, inner.size() + 2);
      text.remove_prefix(inner.size() + 4);
    } else if (!name.empty() && !result.ends_with('$')) {
      result += fill(name, result);
      text.remove_prefix(name.size() + 2);
    } else {
      result += text.front();
      text.remove_prefix(1);
    }
  }
  return result;
}

// The innermost quote or parenthesis that is open at the end of a script, or a space.
char open_quote(std::string_view script) {
  std::string open = " ";
  for (std::size_t i = 0; i < script.size(); ++i) {
    const char c = script[i];
    const char inside = open.back();
    if (inside == '\'') {
      if (c == '\'') open.pop_back();
    } else if (c == '\\') {
      ++i;
    } else if (c == '#' && inside != '"' && (i == 0 || is_space(script[i - 1]))) {
      i = std::min(script.find('\n', i), script.size());
    } else if (c == (inside == '(' ? ')' : inside) && inside != ' ') {
      open.pop_back();
    } else if (inside == '"' ? c == '`' || (c == '(' && script[i - 1] == '$')
                             : contains("'\"`(", c)) {
      open += c;
    }
  }
  return open.back();
}

std::string with_backslashes(std::string_view text, std::string_view special) {
  std::string result;
  for (const char c : text) {
    if (contains(special, c)) result += '\\';
    result += c;
  }
  return result;
}

bool names_the_test(std::string_view name) { return name == "test" || name == "name"; }

// Whether the word that follows this much of a script names the program to run.
bool awaits_program(std::string_view script) {
  if (script.ends_with('"') || script.ends_with('\'')) script.remove_suffix(1);
  if (contains("'\"", open_quote(script))) return false;
  script.remove_prefix(script.find_last_of(";&|(`\n") + 1);
  if (!script.empty() && !is_space(script.back())) return false;
  return std::ranges::all_of(split_words(script), [](std::string_view word) {
    static constexpr std::array<std::string_view, 9> leads{"!",  "{",    "do",   "else", "env",
                                                           "if", "exec", "then", "time"};
    return contains(word, '=') || std::ranges::count(leads, word) != 0;
  });
}

}  // namespace

std::string as_program(std::string path) {
  return contains(path, '/') ? std::move(path) : "./" + path;
}

std::string as_template(std::string_view text) {
  std::string result;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (const std::string_view name = placeholder_at(text); name.empty()) {
      result += text.front();
    } else {
      result += fmt::format("{{{{{}}}}}", name);
      text.remove_prefix(name.size() + 1);
    }
  }
  return result;
}

std::string expand(std::string_view text, const PlaceholderValue& value) {
  return substitute(text, [&](std::string_view name, std::string_view) { return value(name); });
}

std::vector<std::string> expand_argv(std::vector<std::string> argv, const PlaceholderValue& value) {
  const bool runs_the_test = names_the_test(placeholder_at(argv.front()));
  for (std::string& word : argv) word = expand(word, value);
  if (runs_the_test) argv.front() = as_program(argv.front());
  return argv;
}

std::string expand_for_shell(std::string_view script, const PlaceholderValue& value) {
  return substitute(script, [&](std::string_view name, std::string_view before) {
    std::string text = value(name);
    if (names_the_test(name) && awaits_program(before)) text = as_program(text);
    return quoted_after(before, text);
  });
}

std::string quoted_after(std::string_view script, std::string_view value) {
  switch (open_quote(script)) {
    case '"': return with_backslashes(value, "\\\"$`");
    case '\'': return "'" + shell_quote(value) + "'";
    case '`': return with_backslashes(shell_quote(value), "\\$`");
    default: return shell_quote(value);
  }
}

}  // namespace assay
