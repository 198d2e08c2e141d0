// The text of a baseline: a line for each known failure, sorted, with the user's comments.
//
//     ID [VARIANT] flaky CAUSE "TRAIT"...  # COMMENT
#pragma once

#include <map>

#include "model/test.hpp"

namespace assay {

struct BaselineKey {
  std::string id;
  std::string variant;

  auto operator<=>(const BaselineKey&) const = default;
};

inline BaselineKey baseline_key(const Test& test) { return {test.id.text(), test.variant}; }

struct BaselineLine {
  bool flaky = false;   // the test may also pass; without traits, it may fail in any way
  Texts traits;         // the first is the cause
  std::string comment;  // from its # on
  Texts above;          // the lines of comment that stay with it
  std::size_t number = 0;
};

struct BaselineFile {
  Texts head;  // the comments before the last blank line that precedes all tests
  std::map<BaselineKey, BaselineLine> lines;
  Texts foot;
  bool crlf = false;
};

// Throws Error, with the line. `name` is the file's.
BaselineFile parse_baseline(std::string_view text, const std::string& name);

std::string baseline_text(const BaselineFile& file);

// As it is written in the file.
std::string baseline_word(std::string_view word);

}  // namespace assay
