// What grammars and scripts share: comments, continued lines, quotes, and places to blame.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/diagnostic.hpp"

namespace assay::ddtt {

struct SourceText {
  std::string path;  // absolute
  std::string name;  // for messages
  std::string text;
};
using SourceFile = std::shared_ptr<const SourceText>;

struct Place {
  SourceFile file;
  std::size_t line = 0;
  std::size_t offset = 0;  // in bytes, from the start of the file
  std::size_t length = 0;
};

// "FILE:LINE".
std::string to_string(const Place& place);

Error error_at(const Place& place, std::string_view message);

// A run of characters between blanks, without its quotes.
struct Word {
  std::string text;
  Place place;
  std::size_t equals = std::string::npos;  // the first `=`, if it comes before any quote
  bool quoted = false;                     // from its first character on

  bool is_directive() const { return !quoted && text.starts_with('@'); }
  bool has_value() const { return equals != std::string::npos; }
  std::string_view key() const { return std::string_view(text).substr(0, equals); }
  std::string_view value() const {
    return std::string_view(text).substr(has_value() ? equals + 1 : text.size());
  }
  Place value_place() const;
};

// A directive, a call or a definition: a line with its continuations, up to the next directive.
using Phrase = std::vector<Word>;

// Throws Error for an open quote, or a character that no text has.
std::vector<Phrase> phrases_of(const SourceFile& file);

// Letters, digits and `_`; the keywords of the built-in functions also start with `$`.
bool is_name(std::string_view text);

// "; is it NAME?" if one of them is near, else nothing.
std::string suggestion(std::string_view word, std::span<const std::string_view> names);

}  // namespace assay::ddtt
