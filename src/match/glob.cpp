#include "match/glob.hpp"

#include <fmt/format.h>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::string_view glob_specials = R"(*?[{\)";

std::string glob_to_regex(const std::string_view glob) {
  std::string pattern = R"((?s)\A)";
  std::size_t open_braces = 0;
  for (std::string_view rest = glob; !rest.empty();) {
    const std::size_t class_end = rest.find(']', 2);
    if (consume(rest, "**/")) {
      pattern += "(?:.*/)?";
    } else if (consume(rest, "**")) {
      pattern += ".*";
    } else if (consume(rest, "*")) {
      pattern += "[^/]*";
    } else if (consume(rest, "?")) {
      pattern += R"([^/][\x80-\xBF]*+)";
    } else if (rest.front() == '[' && class_end != std::string_view::npos) {
      std::string_view members = rest.substr(1, class_end - 1);
      pattern += consume(members, "!") ? "(?!/)[^" : "(?!/)[";
      pattern += fmt::format("{}]", members);
      rest.remove_prefix(class_end + 1);
    } else if (consume(rest, "{")) {
      pattern += "(?:";
      ++open_braces;
    } else if (open_braces > 0 && consume(rest, ",")) {
      pattern += '|';
    } else if (open_braces > 0 && consume(rest, "}")) {
      pattern += ')';
      --open_braces;
    } else {
      if (rest.size() > 1) consume(rest, "\\");
      pattern += regex_quote(rest.substr(0, 1));
      rest.remove_prefix(1);
    }
  }
  if (open_braces > 0) throw Error("a { in the glob is never closed");
  return pattern + R"(\z)";
}

}  // namespace

Glob::Glob(std::string_view pattern) : regex_(glob_to_regex(pattern), Regex::Unit::byte) {}

std::string glob_quote(std::string_view text) {
  std::string pattern;
  for (const char c : text) {
    if (contains(glob_specials, c)) pattern += '\\';
    pattern += c;
  }
  return pattern;
}

std::size_t first_wildcard(std::string_view pattern) {
  std::size_t at = pattern.find_first_of(glob_specials);
  while (at < pattern.size() - 1 && pattern[at] == '\\')
    at = pattern.find_first_of(glob_specials, at + 2);
  return at;
}

std::string glob_unquote(std::string_view pattern) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i)
    text += pattern[pattern[i] == '\\' && i + 1 < pattern.size() ? ++i : i];
  return text;
}

}  // namespace assay
