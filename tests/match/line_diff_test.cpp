#include "match/line_diff.hpp"

#include <algorithm>

#include "model/text.hpp"
#include "support.hpp"

namespace assay {
namespace {

std::size_t longest_common_length(LineSpan a, LineSpan b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (const std::string_view line : a) {
    const std::vector<std::size_t> above = row;
    for (std::size_t j = 0; j < b.size(); ++j) {
      row[j + 1] = line == b[j] ? above[j] + 1 : std::max(row[j], above[j + 1]);
    }
  }
  return row.back();
}

std::string edited(LineSpan a, LineSpan b, const std::vector<Edit>& edits) {
  std::string text;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    while (done < edit.old_begin) text += a[done++];
    for (std::size_t j = edit.new_begin; j < edit.new_end; ++j) text += b[j];
    done = edit.old_end;
  }
  while (done < a.size()) text += a[done++];
  return text;
}

RC_GTEST_PROP(LineDiff, IsAShortestWayFromOneTextToTheOther, ()) {
  // Long enough, at times, to need the search over numbered lines.
  const auto text = [](const char* own) {
    const std::vector<std::string> lines{"a\n", "b\n", "c\n", "d\n", "\n", own};
    return text_from(lines) + text_from(lines) + text_from(lines);
  };
  const std::string old_text = text("old\n");
  const std::string new_text = text("new\n");
  const auto a = split_lines(old_text);
  const auto b = split_lines(new_text);
  const std::vector<Edit> edits = diff_lines(a, b);
  RC_ASSERT(edited(a, b, edits) == new_text);
  std::size_t removed = 0;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    removed += edits[i].old_end - edits[i].old_begin;
    if (i > 0) RC_ASSERT(edits[i].old_begin > edits[i - 1].old_end);
  }
  RC_ASSERT(a.size() - removed == longest_common_length(a, b));
}

TEST(LineDiff, StaysCorrectPastItsLimitOfEffort) {
  std::string forward;
  std::string backward;
  for (int i = 0; i < 3000; ++i) {
    forward += std::to_string(i) + "\n";
    backward += std::to_string(2999 - i) + "\n";
  }
  const auto a = split_lines(forward);
  const auto b = split_lines(backward);
  EXPECT_EQ(edited(a, b, diff_lines(a, b)), backward);
}

TEST(LineDiff, GroupsEditsWhoseContextsTouch) {
  const std::vector<Edit> edits{{10, 11, 10, 11}, {17, 18, 17, 18}, {25, 26, 25, 26}};
  const std::vector<Hunk> hunks = group_hunks(edits, 27, 3);
  ASSERT_EQ(hunks.size(), 2U);
  EXPECT_EQ(hunks[0].range.old_begin, 7U);
  EXPECT_EQ(hunks[0].range.old_end, 21U);
  EXPECT_EQ(hunks[1].range.old_end, 27U);
}

}  // namespace
}  // namespace assay
