// How a transcript writes a line of output, and what such a line matches. No line here has its
// indent or its line end.
#pragma once

#include <optional>
#include <string>

#include "match/regex.hpp"

namespace assay::cram {

inline constexpr std::string_view no_eol_mark = " (no-eol)";

// As cram writes it: with " (no-eol)" and " (esc)" where they are needed.
std::string written_form(std::string_view bytes, bool has_line_end);

// That form, escaped further if it would be read back as a command or a pattern.
std::string safe_form(const std::string& written);

// The text of a line that ends in " (esc)". Any other line stays as it is.
std::string unescaped(std::string_view line);

class ExpectedLine {
 public:
  ExpectedLine(std::string_view text, std::size_t indent);

  bool matches(std::string_view written) const;

  const std::string& plain() const { return plain_; }  // unescaped
  bool is_pattern() const { return pattern_ || !problem_.empty(); }
  // Why its pattern matches nothing but its own text; empty if it is sound.
  const std::string& problem() const { return problem_; }

 private:
  std::string_view text_;
  std::size_t indent_;
  std::string plain_;
  std::optional<Regex> pattern_;
  std::string problem_;
};

}  // namespace assay::cram
