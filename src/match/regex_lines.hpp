// A reference whose lines are patterns for whole lines of output. `########` stands for any number
// of lines, and `########PATTERN` for any number that match.
#pragma once

#include "match/normaliser.hpp"

namespace assay {

inline constexpr std::string_view any_lines_mark = "########";

struct LinePattern {
  std::string text;  // as written
  std::size_t number = 0;
  bool repeats = false;
  std::string literal;         // the text without escapes, up to its first special character
  std::optional<Regex> regex;  // if there is such a character

  bool takes_anything() const { return text == any_lines_mark; }
  bool matches(std::string_view line) const;
};

// A pattern, and the lines of output that it took.
struct Stride {
  std::size_t pattern = 0;
  std::uint64_t first_line = 0;  // from 0
  std::uint64_t lines = 0;
};

struct RegexWalk {
  bool matches = false;
  // Where the reading that got furthest stopped. Either may be just past the end.
  std::size_t pattern = 0;
  std::uint64_t line = 0;
  std::vector<Stride> trail;  // its last strides
};

class RegexLines {
 public:
  // Throws Error at a bad pattern; `name` is for that message.
  RegexLines(const Content& reference, std::string name, const MatchRules& rules);

  const std::vector<LinePattern>& patterns() const { return patterns_; }

  // Gives `visit` each line as the patterns see it, until that returns false.
  void for_each_line(const Content& output,
                     const std::function<bool(std::string_view)>& visit) const;

  // Tries every way to read the repeating lines at once, so the time is linear in the output.
  RegexWalk walk(const Content& output) const;

 private:
  void add(std::string_view text, std::size_t number);

  std::string name_;
  MatchRules rules_;
  std::vector<LinePattern> patterns_;
};

}  // namespace assay
