// Path patterns: `*` and `?` within a name, `**` across folders, `[a-z]`, `{this,that}`.
#pragma once

#include "match/regex.hpp"

namespace assay {

class Glob {
 public:
  explicit Glob(std::string_view pattern);

  bool matches(std::string_view path) const { return regex_.found_in(path); }

 private:
  Regex regex_;
};

// A pattern that matches exactly `text`.
std::string glob_quote(std::string_view text);

// The place of the first character that is not plain text, or npos.
std::size_t first_wildcard(std::string_view pattern);

// The text that a pattern without wildcards matches.
std::string glob_unquote(std::string_view pattern);

}  // namespace assay
