// A member's expected value, wherever it comes from.
#pragma once

#include <future>

#include "formats/board/test_case.hpp"
#include "formats/format.hpp"
#include "formats/pinned.hpp"
#include "match/regex_lines.hpp"

namespace assay::board {

class Expected {
 public:
  // Throws Error at a bad pattern. The host's Python starts now, and runs while the board works.
  Expected(const Member& member, const Attempt& attempt);

  bool is_absent() const { return member_.expects == Member::Expects::nothing; }

  // It ends in `########`, so more output cannot spoil a match.
  bool is_open_ended() const;

  // A line other than `########` matches the exception.
  bool foresees(std::string_view traceback) const;

  bool matches(std::string output) const;

  // Throws Error if the host's Python failed.
  const std::string& text() const { return text_.get(); }

  Verdict judge(const std::string& output) const;

 private:
  const Member& member_;
  const Attempt& attempt_;
  Expectation expectation_;
  std::optional<Pinned> file_;  // if the value is in one
  std::shared_future<std::string> text_;
  std::optional<RegexLines> patterns_;
};

}  // namespace assay::board
