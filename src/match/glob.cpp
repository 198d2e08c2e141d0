#include "match/glob.hpp"

#include <fmt/format.h>

#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::string_view glob_specials = R"(*?[{\)";

// Of the [class] that starts `glob`: its length, or 0 if it is never closed; and its members, as a
// regex has them.
std::size_t read_class(std::string_view glob, std::string& members) {
  std::string_view rest = glob.substr(1);
  if (consume(rest, "!") || consume(rest, "^")) members = "^";
  for (bool first = true; !rest.empty(); first = false) {
    if (!first && consume(rest, "]")) return glob.size() - rest.size();
    if (const std::size_t end = rest.find(":]");
        rest.starts_with("[:") && end != std::string_view::npos) {
      members += rest.substr(0, end + 2);
      rest.remove_prefix(end + 2);
    } else {
      const bool escaped = rest.size() > 1 && consume(rest, "\\");
      const bool plain = is_word(rest.front()) || (rest.front() == '-' && !escaped);
      members += plain ? std::string(1, rest.front())
                       : fmt::format(R"(\x{:02x})", static_cast<unsigned char>(rest.front()));
      rest.remove_prefix(1);
    }
  }
  return 0;
}

std::string glob_to_regex(const std::string_view glob) {
  std::string pattern = R"((?s)\A)";
  std::size_t open_braces = 0;
  for (std::string_view rest = glob; !rest.empty();) {
    std::string members;
    const std::size_t class_size = rest.front() == '[' ? read_class(rest, members) : 0;
    if (consume(rest, "**/")) {
      pattern += "(?:.*/)?";
    } else if (consume(rest, "**")) {
      pattern += ".*";
    } else if (consume(rest, "*")) {
      pattern += "[^/]*";
    } else if (consume(rest, "?")) {
      pattern += R"([^/][\x80-\xBF]*+)";
    } else if (class_size != 0) {
      pattern += fmt::format(R"((?!/)[{}][\x80-\xBF]*+)", members);
      rest.remove_prefix(class_size);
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
