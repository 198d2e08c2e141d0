#include "match/matcher.hpp"

#include <algorithm>

#include "match/line_reader.hpp"
#include "match/record.hpp"
#include "support.hpp"

namespace assay {
namespace {

using namespace std::string_literals;

Comparison compare_texts(const std::string& expected, const std::string& actual,
                         const MatchRules& rules = {}) {
  return compare({Content(expected), Content(actual)}, rules);
}

TEST(Compare, ForgivesLineEndsAndTheReferencesMarkWithANote) {
  EXPECT_THAT(compare_texts("a\r\nb\r\n", "a\nb\n").notes, ElementsAre(HasSubstr("CRLF")));
  EXPECT_THAT(compare_texts("\xEF\xBB\xBFz\n", "z\n").notes, ElementsAre(HasSubstr("byte-order")));
  EXPECT_TRUE(compare_texts("\xEF\xBB\xBFz\n", "z\r\n").matches);
  EXPECT_FALSE(compare_texts("a\r\n", "a\n", {.exact_line_ends = true}).matches);
  EXPECT_FALSE(compare_texts("\xEF\xBB\xBFz\n", "z\n", {.exact_line_ends = true}).matches);
}

TEST(Compare, ForgivesNothingElse) {
  for (const char* actual : {"a \n", "a", "a\n\n", "", "a\r", "a\r\r\n", "A\n", "\uFEFFa\n"}) {
    EXPECT_FALSE(compare_texts("a\n", actual).matches) << actual;
  }
}

TEST(Compare, TakesAFileWithANulByteAsBytes) {
  const std::string text(200'000, '\n');
  EXPECT_TRUE(compare_texts("a\r\n" + text + "\0"s, "a\n" + text + "\0"s).binary);
  EXPECT_TRUE(compare_texts("a\0\r\n"s, "a\0\r\n"s).matches);
}

TEST(Compare, NeverPassesALineThatIsTooLongToRead) {
  const std::string line(longest_line + 1, 'x');
  EXPECT_FALSE(compare_texts(line + "a\n", line + "b\n").matches);
  EXPECT_TRUE(compare_texts(line, line).matches);
}

TEST(Compare, ScrubsBothSidesWithPlainText) {
  const MatchRules rules{.scrub = {{"0x[0-9a-f]+", "$1"}}};
  EXPECT_TRUE(compare_texts("at 0x1f\n", "at 0xbeef\n", rules).matches);
  EXPECT_TRUE(compare_texts("\xFF at $1\r\n", "\xFF at 0xbeef\n", rules).matches);
  EXPECT_FALSE(compare_texts("at 0x1f\n", "on 0x1f\n", rules).matches);
}

TEST(Compare, ReportsAPatternThatRunsAway) {
  const MatchRules rules{.scrub = {{"^(a|a?)+$", ""}}};
  EXPECT_THAT(error_from([&] { compare_texts("x\n", std::string(60, 'a') + "b\n", rules); }),
              HasSubstr("limit"));
}

RC_GTEST_PROP(Compare, FailsOnAnyOneChangedByte, ()) {
  const std::string text = text_from({"a", " ", "\n", "\r\n", std::string(3000, 'x')}) + "\n";
  std::string changed = text;
  changed[number_below(text.size())] = '#';
  const Content expected(text);
  const Content actual(changed);
  const Comparison comparison = compare({expected, actual}, {});
  RC_ASSERT(!comparison.matches);
  const auto rows =
      std::get<TextDifference>(explain({expected, actual}, comparison, {}).differences.at(0)).rows;
  RC_ASSERT(std::ranges::any_of(
      rows, [](const DiffRow& row) { return row.changed && contains(row.actual, '#'); }));
}

RC_GTEST_PROP(Record, WritesAReferenceThatMatches, ()) {
  const std::vector<std::string> pieces{"a", "1", "\n", "\r\n", "\r", "\xEF\xBB\xBF", "\xFF"};
  const Content old(text_from(pieces));
  const Content output(text_from(pieces));
  // The replacement matches the pattern again, which must do no harm.
  const MatchRules rules{*rc::gen::arbitrary<bool>(), {{"1+", "<1>"}}};
  std::string written;
  write_reference(output, *rc::gen::arbitrary<bool>() ? &old : nullptr, rules,
                  [&](std::string_view bytes) { written += bytes; });
  RC_ASSERT(compare({Content(written), output}, rules).matches);
}

TEST(Record, KeepsNoOldLineThatAConsoleWouldSplit) {
  const MatchRules rules{.tolerance = {.rel = 0.01}, .loose_spaces = true, .console = true};
  const Content old(std::string("here\r\v\nold\n"));
  const Content output(std::string("here\nnew\n"));
  std::string written;
  write_reference(output, &old, rules, appending_to(written));
  EXPECT_TRUE(compare({Content(written), output}, rules).matches);
}

}  // namespace
}  // namespace assay
