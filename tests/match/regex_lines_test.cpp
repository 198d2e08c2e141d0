#include "match/regex_lines.hpp"

#include <fmt/format.h>

#include "match/console.hpp"
#include "match/line_diff.hpp"
#include "match/record.hpp"
#include "match/regex_explain.hpp"
#include "support.hpp"

namespace assay {
namespace {

bool fits(const std::string& reference, const std::string& output) {
  return RegexLines(Content(reference), "ref", {}).walk(Content(output)).matches;
}

std::string rewritten(const std::string& reference, const std::string& output) {
  const Content old(reference);
  std::string text;
  write_reference(Content(output), &old, {.regex = true},
                  [&](std::string_view bytes) { text += bytes; });
  return text;
}

// Tries every reading, one after another.
bool fits_by_search(LineSpan patterns, LineSpan lines) {
  if (patterns.empty()) return lines.empty();
  std::string_view pattern = chomp(patterns.front());
  const bool repeats = consume(pattern, any_lines_mark);
  if (repeats && fits_by_search(patterns.subspan(1), lines)) return true;
  if (lines.empty() || !(pattern.empty() || contains(pattern, lines.front().front()))) return false;
  return fits_by_search(patterns.subspan(repeats ? 0 : 1), lines.subspan(1));
}

std::string few_lines(const std::vector<std::string>& pieces) {
  std::string text;
  for (std::size_t count = number_below(7); count > 0; --count)
    text += pieces[number_below(pieces.size())];
  return text;
}

std::string random_patterns() {
  return few_lines({"a\n", "b\n", "[ab]\n", "########\n", "########a\n", "########[bc]\n"});
}

TEST(RegexLines, UseEveryLineOfBothSides) {
  EXPECT_FALSE(fits("a\nb\n", "a\n"));
  EXPECT_FALSE(fits("a\n", "a\nb\n"));
  EXPECT_FALSE(fits("a\n", "ab\n"));
  EXPECT_FALSE(fits("a|b\n", "ax\n"));
  EXPECT_FALSE(fits("########\nb\n", "a\n"));
  EXPECT_TRUE(fits("########\na\nb\n", "a\na\nb\n"));
}

TEST(RegexLines, NeverMatchJustAPieceOfALineThatIsNotUtf8) {
  EXPECT_FALSE(fits("ok.?\n", "ok\xFF but wrong\n"));
  EXPECT_FALSE(fits("ok.?\n", "wrong \xFFok\n"));
  EXPECT_TRUE(fits("########\nok\n", "\xFF\nok\n"));
}

TEST(RegexLines, FollowPythonsSyntax) {
  EXPECT_TRUE(fits("a{,2}b\\Z\n", "aab\n"));
  EXPECT_TRUE(fits("\\u00e9\\w\\v\n", "éß\v\n"));
  EXPECT_FALSE(fits("\\v\n", "\f\n"));
  EXPECT_TRUE(fits("[[:alpha:]]\n", ":]\n"));
  EXPECT_TRUE(fits("[:a:]+(?P<n>x)(?P=n)\n", "a:xx\n"));
}

TEST(RegexLines, BlameABadPatternsLine) {
  const MatchRules console{.console = true};
  EXPECT_THAT(
      error_from([&] { RegexLines(Content("\r\n\r\na\r\n\r\nb)(\r\n"), "x.exp", console); }),
      StartsWith("x.exp:5: bad pattern"));
}

TEST(RegexLines, ShowWhereTheFurthestReadingStopped) {
  const Explanation found =
      explain_regex({Content("########\nA\nB\n"), Content("x\nA\nC\ny\n")}, {.regex = true});
  EXPECT_EQ(found.summary, "line 3 does not match line 3 of the output");
}

TEST(RegexLines, KeepWhatStillMatchesAndLetNoWildcardSwallowAChange) {
  EXPECT_EQ(rewritten("t=\\d+\r\n########\r\nsum 1\r\n########\r\n", "t=5\nnoise\nsum (2)\nmore\n"),
            "t=\\d+\r\n########\r\nsum \\(2\\)\r\n########\r\n");
}

TEST(RegexLines, KeepTheirMeaningWhereverTheyAreWritten) {
  EXPECT_TRUE(fits(rewritten("a\r", "b\na\r"), "b\na\r"));
  const std::string marked = fmt::format("{}b\n", byte_order_mark);
  EXPECT_TRUE(fits(rewritten("a\n" + marked, marked), marked));
}

RC_GTEST_PROP(RegexLines, AgreeWithAFullSearch, ()) {
  const std::string reference = random_patterns();
  const std::string output = few_lines({"a\n", "b\n", "c\n"});
  RC_ASSERT(fits(reference, output) == fits_by_search(split_lines(reference), split_lines(output)));
}

RC_GTEST_PROP(RegexLines, AreRewrittenToMatch, ()) {
  const std::string reference = random_patterns();
  const std::string output = few_lines(
      {"a\n", "b\n", "c\n", "(.\\\n", "########\n", "\n", "a\r\r\n", "\xFF\n", "\xFF(\n"});
  const std::string result = rewritten(reference, output);
  RC_ASSERT(fits(result, output));
  if (fits(reference, output)) RC_ASSERT(result == reference);
}

TEST(Console, LosesBlankLinesColoursAndOuterSpaceOnly) {
  EXPECT_EQ(tidy_console(" \r\n\x1b[1;31ma \x1b[0m\r\r\n\r\n b\x1b[K\r\n>>> "),
            "a \n b\x1b[K\n>>>\n");
}

}  // namespace
}  // namespace assay
