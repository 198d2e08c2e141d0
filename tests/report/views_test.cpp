#include "match/matcher.hpp"
#include "report/diff_view.hpp"
#include "report/progress.hpp"
#include "report/visible.hpp"
#include "support.hpp"

namespace assay {
namespace {

std::string drawn_diff(const std::string& expected, const std::string& actual, std::size_t width) {
  const Content left(expected);
  const Content right(actual);
  const MatchRules rules{.exact_line_ends = true};
  Page page(-1, {.width = width});
  draw_diff(
      page,
      std::get<TextDifference>(
          explain({left, right, "ref"}, compare({left, right}, rules), rules).differences.at(0)),
      brief_diff_rows);
  return page.pending();
}

TEST(DiffView, SetsTheSidesNextToEachOther) {
  EXPECT_EQ(drawn_diff("same\nold\ngone\n", "same\nnew\n", 100),
            "      expected (ref)   | actual\n"
            "   1  same               same\n"
            "   2  old              | new\n"
            "   3  gone             <\n");
}

TEST(DiffView, IsUnifiedWhenNarrow) {
  EXPECT_EQ(drawn_diff("same\nold\ngone\n", "same\nnew\n", 50),
            "      --- expected (ref)\n"
            "      +++ actual\n"
            "   1   same\n"
            "   2  -old\n"
            "   3  -gone\n"
            "      +new\n");
}

TEST(DiffView, ShowsWhatCannotBeSeen) {
  EXPECT_THAT(drawn_diff("1\n", "1 \n", 100), HasSubstr("| 1·\n"));
  EXPECT_THAT(drawn_diff("1\n", "1\r\n", 100), HasSubstr("| 1\\r\n"));
  EXPECT_THAT(drawn_diff("1\n", "1", 100), HasSubstr("| 1 [no newline]\n"));
  EXPECT_THAT(drawn_diff("a b\n", "a\tb\n", 100), HasSubstr("| a→b\n"));
  EXPECT_THAT(drawn_diff("a b\n", "a\u00A0b\n", 100), HasSubstr("a\\u{00A0}b"));
  EXPECT_THAT(drawn_diff("cat\n", "c\u0430t\n", 100), HasSubstr("c\\u{0430}t"));
}

TEST(DiffView, FindsTheChangeInALongLine) {
  const std::string filler(5000, '.');
  EXPECT_THAT(drawn_diff(filler + "X" + filler, filler + "Y" + filler, 100),
              testing::AllOf(HasSubstr("X"), HasSubstr("Y")));
}

RC_GTEST_PROP(DiffView, FitsTheScreenAndCannotActOnIt, ()) {
  const std::vector<std::string> pieces{"word ", "\n",     "\t",   "\x1b[2J",
                                        "\r",    "日本語", "\xFF", "\xC2\x9B"};
  const std::size_t width = 40 + number_below(100);
  const std::string text = drawn_diff(text_from(pieces) + "a", text_from(pieces) + "b", width);
  for (const std::string_view line : split_words(text, "\n")) {
    RC_ASSERT(printable(line) == line);
    RC_ASSERT(width_of(line) <= width || contains(line, "removed"));
  }
}

RC_GTEST_PROP(DiffView, NeverDrawsTwoDifferentLinesAlike, ()) {
  const std::vector<std::string> alike{"\r", "\\r", "\t", "→", " ", "·", "\xFF", "\\xff", ""};
  const std::string left = *rc::gen::elementOf(alike);
  const std::string right = *rc::gen::elementOf(alike);
  RC_PRE(left != right);
  const std::string text = drawn_diff(left + "\n", right + "\n", 50);
  const auto lines = split_lines(text);
  RC_ASSERT(lines.at(2).substr(7) != lines.at(3).substr(7));
}

TEST(Progress, GivesCountsTimeLeftAndTheSlowestTest) {
  const std::vector<assay::Test> tests{
      {TestId("a.t")}, {TestId("slow.t")}, {TestId("c.t")}, {TestId("d.t")}};
  Progress progress(tests, 0);
  progress.started(1, 1);
  progress.started(2, 3);
  progress.finished(0, Status::fail);
  EXPECT_EQ(progress.text(4), "[1/4] 0 passed, 1 failed, 12s left | 3.0s slow.t");
}

}  // namespace
}  // namespace assay
