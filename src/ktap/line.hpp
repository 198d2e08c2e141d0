// What one line of the kernel's TAP is, and what a log may have put before it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace assay::ktap {

struct KtapLine {
  enum class Kind { unknown, version, subtest, plan, result, comment, bail_out };
  enum class Mark { none, skip, expected_failure, todo, error };

  Kind kind = Kind::unknown;
  std::size_t indent = 0;  // in columns
  bool ok = false;
  Mark mark = Mark::none;
  std::optional<std::uint64_t> number;  // of a result; a plan's count
  std::string_view text;                // a name, or all that follows a comment's `#`
  std::string_view remark;              // of a result or a plan, from its directive on
};

KtapLine classify_line(std::string_view text);

// Without `<6>`, `[    0.060000]`, `[    T1]` and the space after them.
std::string_view without_stamps(std::string_view line);

// A kernel message may start on a line that holds a prompt, or the start of another message.
std::optional<std::string_view> after_inner_stamp(std::string_view line);

// If the line ends in "TAP version N" or "KTAP version N" and is no comment, what comes before.
std::optional<std::string_view> text_before_version(std::string_view line);

// The line without a prefix like `model`, such as "Dec 29 17:00:00 host kernel: ". Words and
// numbers may differ from the model's. Nothing if the line has no such prefix.
std::optional<std::string_view> without_prefix_like(std::string_view model, std::string_view line);

// Whether more characters could make it a version line, a plan, a result or a subtest's name.
bool may_be_cut_short(std::string_view line);

}  // namespace assay::ktap
