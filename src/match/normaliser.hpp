// Takes out of a line what the text rules say does not count.
#pragma once

#include <deque>

#include "match/regex.hpp"
#include "model/settings.hpp"
#include "sys/content.hpp"

namespace assay {

class Normaliser {
 public:
  explicit Normaliser(const MatchRules& rules);

  // The line with its scrub rules applied, and LF for CRLF. It is `line` itself if nothing changes,
  // else it lives in `storage`.
  std::string_view apply(std::string_view line, std::string& storage) const;

  // The same, but with `line_end` in the place of LF.
  std::string restyle(std::string_view line, std::string_view line_end) const;

  // The second step alone, for a line that apply() gave.
  std::string with_end(std::string line, std::string_view line_end) const;

  // False if apply() would leave every line of the text as it is.
  bool may_change(std::string_view text) const {
    return !scrub_.empty() || (!exact_line_ends_ && contains(text, '\r'));
  }

 private:
  bool exact_line_ends_;
  std::vector<std::pair<Regex, std::string>> scrub_;
};

// The length of a byte-order mark that only the reference has, and that the rules forgive.
std::size_t forgiven_bom(const Content& expected, const Content& actual, const MatchRules& rules);

// Lines that own their text.
class Lines {
 public:
  explicit Lines(std::string text, std::size_t most = SIZE_MAX);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  // Replaces each line by `change(line, storage)`, which works like Normaliser::apply.
  void transform(const std::function<std::string_view(std::string_view, std::string&)>& change);
  void normalise(const Normaliser& normaliser);

  // Of the text that the lines were made from.
  std::size_t bytes() const { return text_.size(); }
  const std::vector<std::string_view>& all() const { return lines_; }

 private:
  std::string text_;
  std::deque<std::string> changed_;
  std::vector<std::string_view> lines_;
};

}  // namespace assay
