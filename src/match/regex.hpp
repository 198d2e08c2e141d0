// A PCRE2 pattern. Subjects need not be valid UTF-8.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;
#include <cstdint>

namespace assay {

// A bad pattern throws Error, and so does a match that passes a limit on work.
class Regex {
 public:
  enum class Unit { character, byte };

  explicit Regex(std::string_view pattern, Unit unit = Unit::character);

  // A pattern in Python's syntax, for matches_all().
  static Regex of_python(std::string_view pattern);

  bool matches_all(std::string_view subject) const;
  bool found_in(std::string_view subject) const;

  // `with` is plain text.
  std::string replace_all(std::string_view subject, std::string_view with) const;

 private:
  Regex(std::string_view shown, std::string_view pattern, std::uint32_t options);

  int checked(int result) const;

  std::string pattern_;
  std::shared_ptr<pcre2_real_code_8> code_;
};

// A pattern that matches exactly `text`.
std::string regex_quote(std::string_view text);

}  // namespace assay
