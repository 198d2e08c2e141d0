#include "settings/flag_values.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "match/shell_words.hpp"
#include "model/placeholders.hpp"
#include "sys/command.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

[[noreturn]] void throw_must_be(std::string_view wanted) {
  throw Error(fmt::format("it must be {}", wanted));
}

std::uint64_t parse_whole(const std::string& word, double least, double most,
                          std::string_view wanted) {
  const double number = parse_amount(word, wanted);
  if (number < least || number > most || number != std::floor(number)) throw_must_be(wanted);
  return static_cast<std::uint64_t>(number);
}

}  // namespace

double parse_amount(const std::string& word, std::string_view wanted) {
  char* end = nullptr;
  const double amount = std::strtod(word.c_str(), &end);
  if (word.empty() || *end != '\0' || !std::isfinite(amount) || amount < 0) throw_must_be(wanted);
  return amount;
}

double parse_timeout(const std::string& word) {
  return parse_amount(word, "a number of seconds, or 0 for none");
}

Tolerance parse_tolerance(const std::string& word) {
  return {parse_amount(word, "a number from 0 up")};
}

std::uint64_t parse_count(const std::string& word) {
  return parse_whole(word, 1, 1e18, "a whole number from 1 up");
}

std::uint64_t parse_retries(const std::string& word) {
  return parse_whole(word, 0, most_retries,
                     fmt::format("a whole number from 0 to {}", most_retries));
}

std::string parse_folder(const std::string& word) {
  if (!is_folder(word)) throw Error("no such folder");
  return absolute_path(word);
}

std::string parse_program(const std::string& word) {
  const std::string path = is_file(word) ? word : find_program({.argv = {word}});
  if (!is_file(path)) throw Error("no such program");
  if (!is_executable(path)) throw Error("it is not executable");
  return as_template(absolute_path(path));
}

std::string parse_search_folder(const std::string& word) {
  std::string path = parse_folder(word);
  if (contains(path, ':')) throw Error("PATH cannot hold a colon");
  return path;
}

std::string parse_path(const std::string& word) { return as_template(absolute_path(word)); }

std::string parse_when(const std::string& word) {
  std::string when = lower(word);
  if (when != "auto" && when != "always" && when != "never") throw_must_be("auto, always or never");
  return when;
}

Texts plain_words_of(const std::string& command) {
  Texts words;
  for (ShellWord& word : shell_words(command)) {
    if (word.is_operator)
      throw Error(fmt::format(
          "no shell reads this command, so it cannot have {}; put that in a script", word.text));
    words.push_back(std::move(word.text));
  }
  return words;
}

Texts parse_wrapper(const std::string& word) {
  Texts words = plain_words_of(word);
  if (words.empty()) throw_must_be("a command");
  words.front() = parse_program(words.front());
  return words;
}

}  // namespace assay
