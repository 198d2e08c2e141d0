#include "formats/ctest/cmake_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace assay::ctest {
namespace {

std::string byte_pattern(char c) {
  return fmt::format(R"(\x{:02x})", static_cast<unsigned char>(c));
}

// A backslash only makes the next character plain, and within brackets it is plain itself.
class RegexReader {
 public:
  explicit RegexReader(std::string_view pattern) : rest_(pattern) {}

  std::string read() {
    read_choice();
    if (!rest_.empty()) throw Error("a ) has no (");
    return std::move(pattern_);
  }

 private:
  static constexpr std::size_t most_groups = 31;

  bool at_repeat() const { return !rest_.empty() && contains("*+?", rest_.front()); }

  char take() {
    const char c = rest_.front();
    rest_.remove_prefix(1);
    return c;
  }

  // These tell whether what they read must take a character.
  bool read_choice() {
    for (bool all_are_wide = true;; pattern_ += '|') {
      bool is_wide = false;
      while (!rest_.empty() && !contains("|)", rest_.front())) is_wide |= read_piece();
      all_are_wide = all_are_wide && is_wide;
      if (!consume(rest_, "|")) return all_are_wide;
    }
  }

  bool read_piece() {
    if (at_repeat()) throw Error(fmt::format("a {} repeats nothing", rest_.front()));
    const bool is_wide = read_atom();
    if (!at_repeat()) return is_wide;
    if (!is_wide && rest_.front() != '?') throw Error("it repeats what could be empty");
    pattern_ += take();
    return pattern_.back() == '+';
  }

  bool read_atom() {
    const char c = take();
    if (c == '^' || c == '$') {
      pattern_ += c == '^' ? R"((?:\A))" : R"((?:\z))";
      return false;
    }
    if (c == '(') {
      if (++groups_ > most_groups) throw Error("it has too many groups");
      pattern_ += "(?:";
      const bool is_wide = read_choice();
      if (!consume(rest_, ")")) throw Error("a ( is never closed");
      pattern_ += ')';
      return is_wide;
    }
    if (c == '\\' && rest_.empty()) throw Error("it ends in a backslash");
    if (c == '[') {
      read_class();
    } else {
      pattern_ += c == '.' ? "." : byte_pattern(c == '\\' ? take() : c);
    }
    return true;
  }

  void read_class() {
    pattern_ += consume(rest_, "^") ? "[^" : "[";
    char previous = 0;
    for (bool first = true; !rest_.empty() && (first || rest_.front() != ']'); first = false) {
      const char c = take();
      if (c != '-' || first || rest_.empty() || rest_.front() == ']') {
        pattern_ += byte_pattern(previous = c);
        continue;
      }
      if (static_cast<unsigned char>(previous) > static_cast<unsigned char>(rest_.front()))
        throw Error("a range runs backwards");
      pattern_ += byte_pattern(previous) + "-";
      pattern_ += byte_pattern(previous = take());
    }
    if (!consume(rest_, "]")) throw Error("a [ is never closed");
    pattern_ += ']';
  }

  std::string_view rest_;
  std::string pattern_ = "(?s)";
  std::size_t groups_ = 0;
};

}  // namespace

Texts list_items(std::string_view list) {
  Texts items(1);
  for (int depth = 0; !list.empty(); list.remove_prefix(1)) {
    depth += list.front() == '[' ? 1 : 0;
    depth -= list.front() == ']' ? 1 : 0;
    if (list.front() == ';' && depth == 0) {
      items.emplace_back();
      continue;
    }
    if (list.starts_with("\\;")) list.remove_prefix(1);
    items.back() += list.front();
  }
  std::erase(items, "");
  return items;
}

bool is_on(std::string_view value) {
  static constexpr std::array<std::string_view, 5> words{"1", "on", "y", "yes", "true"};
  return std::ranges::count(words, lower(value)) != 0;
}

std::string from_cmake_regex(std::string_view pattern) { return RegexReader(pattern).read(); }

Cache::Cache(std::string_view text) {
  for (const std::string_view line : split_words(text, "\r\n")) {
    const std::size_t equals = line.find('=');
    const std::size_t colon = line.substr(0, equals).rfind(':');
    if (contains("#/", line.front()) || equals == std::string_view::npos ||
        colon == std::string_view::npos)
      continue;
    const auto unquoted = [](std::string_view part, char quote) {
      const bool is_quoted = part.size() > 1 && part.front() == quote && part.back() == quote;
      return std::string(is_quoted ? part.substr(1, part.size() - 2) : part);
    };
    entries[unquoted(line.substr(0, colon), '"')] = {
        std::string(line.substr(colon + 1, equals - colon - 1)),
        unquoted(trim_right(line.substr(equals + 1)), '\'')};
  }
}

std::string Cache::operator[](std::string_view name) const {
  const auto found = entries.find(name);
  return found != entries.end() ? found->second.value : "";
}

}  // namespace assay::ctest
