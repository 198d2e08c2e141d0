// Splits a command into words as sh would, without expanding anything.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

inline constexpr std::string_view shell_operators = ";&|<>()";

// A word or an operator of a shell command.
struct ShellWord {
  std::string text;  // without its quotes
  std::size_t begin = 0;
  std::size_t end = 0;
  bool is_operator = false;
};

std::vector<ShellWord> shell_words(std::string_view command);

// Whether sh takes it as the name of a variable.
bool is_shell_name(std::string_view name);

}  // namespace assay
