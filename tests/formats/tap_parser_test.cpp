#include <fmt/format.h>

#include "formats/tap/parser.hpp"
#include "formats/tap/yaml_block.hpp"
#include "support.hpp"

namespace assay::tap {
namespace {

Stream parse(std::string_view text) {
  Parser parser;
  parser.feed(text);
  return parser.finish();
}

Stream parse14(const std::string& text) { return parse("TAP version 14\n" + text); }

bool passes(const Stream& stream) {
  return stream.totals.problem_count == 0 && stream.totals.checks.failed == 0 && !stream.bail_out;
}

std::string first_problem(const Stream& stream) {
  return stream.totals.problems.empty() ? "" : describe(stream.totals.problems.front());
}

TEST(Tap, CountsDirectives) {
  const Stream stream = parse(
      "1..5\nok 1 # skip no\nnot ok 2 # TODO\nok 3 # todo\nnot ok 4 # SKIP\nnot ok 5 \\# TODO\n");
  EXPECT_EQ(stream.totals.checks,
            (Checks{.total = 5, .failed = 2, .skipped = 2, .todo = 2, .todo_passed = 1}));
  EXPECT_THAT(stream.passing_todos, ElementsAre("ok 3 # todo"));
}

TEST(Tap, NamesEachBreachOfTheProtocol) {
  EXPECT_THAT(first_problem(parse("ok\n")), HasSubstr("no plan"));
  EXPECT_THAT(first_problem(parse("1..1\nok\n1..1\n")), HasSubstr("more than one plan"));
  EXPECT_THAT(first_problem(parse("ok\n1..2\nok\n")), HasSubstr("in the middle"));
  EXPECT_THAT(first_problem(parse("1..2\nok\n")), HasSubstr("planned 2 checks but ran 1"));
  EXPECT_THAT(first_problem(parse("1..2\nok 1\nok 1\n")), HasSubstr("2 was due (output line 3)"));
  EXPECT_THAT(first_problem(parse("1..1\nok 18446744073709551617\n")), HasSubstr("was due"));
  EXPECT_THAT(first_problem(parse("TAP version 15\n1..0\n")), HasSubstr("version 15"));
}

TEST(Tap, AllowsAMarkAndCrlf) {
  EXPECT_TRUE(
      passes(parse("\xEF\xBB\xBF"
                   "1..1\r\nok 1\r\n")));
}

TEST(Tap, KeepsCommentsAndYamlWithTheirFailedCheck) {
  const Stream stream = parse(
      "TAP version 13\nnot ok 1\n# why\n  ---\n  got: |-\n    x\n  ...\nok 2\n# not this\n1..2\n");
  ASSERT_EQ(stream.failures.checks.size(), 1U);
  EXPECT_THAT(stream.failures.checks[0].details, ElementsAre("# why", "got: |-", "  x"));
  EXPECT_EQ(stream.totals.problem_count, 0U);
}

TEST(Tap, PutsAFailedSubtestUnderItsParent) {
  const Stream stream = parse(
      "# Subtest: a\n    ok 1\n    not ok 2 - inner\n    # why\n    1..2\nnot ok 1 - a\n1..1\n");
  ASSERT_EQ(stream.failures.checks.size(), 2U);
  EXPECT_EQ(stream.failures.checks[0].line, "not ok 1 - a");
  EXPECT_EQ(stream.failures.checks[1].depth, 1U);
  EXPECT_THAT(stream.failures.checks[1].details, ElementsAre("# why"));
  EXPECT_EQ(stream.totals.checks.total, 1U);
}

TEST(Tap, ReadsNoChecksInsideYaml) {
  const Stream stream =
      parse14("1..1\nok\n  ---\n  log: |\n    not ok 1\n\n    Bail out!\n  ...\n");
  EXPECT_TRUE(passes(stream));
}

TEST(Tap14, AllowsAnyOrderWithinThePlan) {
  EXPECT_TRUE(passes(parse14("1..3 # three\nok 3\nok 1\nok 2\n")));
  EXPECT_THAT(first_problem(parse14("1..3\nok 3\nok 2\nok 3\n")), HasSubstr("repeated"));
  EXPECT_THAT(first_problem(parse14("ok 1\nok 5\n1..2\n")), HasSubstr("outside"));
  EXPECT_THAT(first_problem(parse14("1..2\nok 0\nok 1\n")), HasSubstr("outside"));
}

TEST(Tap14, FindsDirectivesByItsOwnRules) {
  const auto is_todo = [](const std::string& text) {
    return classify("not ok 1 - " + text, Dialect::v14).directive == Directive::todo;
  };
  EXPECT_TRUE(is_todo("bug #7 # TODO"));
  EXPECT_TRUE(is_todo("x # ToDos: many"));
  EXPECT_TRUE(is_todo(R"(x \\# TODO)"));
  EXPECT_FALSE(is_todo(R"(x \# TODO)"));
  EXPECT_FALSE(is_todo("page#todo"));
  EXPECT_FALSE(is_todo("x # remark # TODO"));
}

TEST(Tap14, DoesNotLetAParentHideItsSubtestsFailure) {
  EXPECT_FALSE(passes(parse14("    not ok 1\n    1..1\nok 1\n1..1\n")));
  EXPECT_FALSE(passes(parse14("    1..2\n    ok 1\nok 1\n1..1\n")));
  EXPECT_TRUE(passes(parse14("    not ok 1\n    1..1\nnot ok 1 # TODO\n1..1\n")));
  EXPECT_TRUE(passes(parse("    not ok 1\n    1..1\nok 1\n1..1\n")));  // as in prove
}

TEST(Tap14, NeedsANamedSubtestToEndByName) {
  EXPECT_TRUE(passes(parse14("# Subtest: a\n    1..0\nok 1 - a # time=1ms\n1..1\n")));
  EXPECT_FALSE(passes(parse14("# Subtest: a\n    1..0\nok 1 - b\n1..1\n")));
  EXPECT_FALSE(passes(parse14("1..1\nok 1\n# Subtest: a\n    ok 1\n")));
}

TEST(Tap14, KeepsPragmasToTheirSubtest) {
  EXPECT_TRUE(passes(parse14("    pragma +strict\n    1..0\nok\nnoise\n1..1\n")));
  EXPECT_FALSE(passes(parse14("pragma +strict\npragma +un-known\nok\n\nnoise\n1..1\n")));
  EXPECT_TRUE(passes(parse14("pragma +strict\npragma +un-known\nok\n\n1..1\n")));
}

TEST(Tap14, BailsOutInAnyCaseAndAtAnyDepth) {
  EXPECT_EQ(parse14("1..1\n    bail OUT! why\nok\n").bail_out, "why");
}

TEST(Tap14, StatesItsLimitOnNesting) {
  const std::string deep(4 * (deepest_subtest + 1), ' ');
  EXPECT_THAT(first_problem(parse14(deep + "not ok\nok\n1..1\n")), HasSubstr("limit of 100"));
}

TEST(TapYaml, IsReadableAsYamlOrAsProveReadsIt) {
  EXPECT_TRUE(is_readable_block("---\nmessage: got: 1\nat: [unclosed\n"));
  EXPECT_TRUE(is_readable_block("---\ntwo words: >-\n  folded\n"));
  EXPECT_FALSE(is_readable_block("---\nkey: 'unclosed\n"));
  EXPECT_FALSE(is_readable_block("---\n" + std::string(100'000, '[') + "\n"));
}

std::string random_stream() {
  return *rc::gen::element<std::string>("", "TAP version 13\n", "TAP version 14\n") +
         text_from({"ok",       "not ok", "not ", " 1", " 2",           " # TODO", " # skip",
                    "1..2",     "\n",     "\n",   "\n", "\r",           "    ",    "  ---\n",
                    "  ...\n",  "  - ",   "a: ",  "'",  "# Subtest: a", "\\",      "pragma +strict",
                    "Bail out!"});
}

RC_GTEST_PROP(Tap, GivesTheSameResultHoweverTheBytesArrive, ()) {
  const std::string text = random_stream();
  Parser parser;
  const std::size_t step = 1 + number_below(7);
  for (std::size_t i = 0; i < text.size(); i += step) parser.feed(text.substr(i, step));
  const Stream pieces = parser.finish();
  const Stream whole = parse(text);
  RC_ASSERT(pieces.totals.checks == whole.totals.checks);
  RC_ASSERT(pieces.totals.problem_count == whole.totals.problem_count);
  RC_ASSERT(pieces.failures.checks.size() == whole.failures.checks.size());
}

// A parser with an observer takes every line the long way.
RC_GTEST_PROP(Tap, SkimsPassingChecksToTheSameEnd, ()) {
  const std::vector<std::string> odd{"ok {} # skip\n",
                                     "not ok {}\n",
                                     "ok {}x\n",
                                     "ok {}\rnot ok\n",
                                     "not \nok {}\n",
                                     "ok 9{}\n",
                                     "ok {}\n# why\n",
                                     "ok\n",
                                     "ok 1\n",
                                     "ok {}\n1..9\n",
                                     "    not ok\nok {}\n",
                                     "ok {}\n  ---\n",
                                     "ok {}\n\n",
                                     "ok {}\n  ---\n  a: 1\n  ...\n"};
  std::string text =
      *rc::gen::element<std::string>("", "TAP version 13\n", "TAP version 14\n") +
      *rc::gen::element<std::string>("", "1..9\n", "1..9 todo 5;\n", "pragma +strict\n");
  for (std::size_t number = 1, last = number_below(14); number <= last; ++number) {
    const std::string line = number_below(4) != 0 ? "ok {} - a\n" : odd[number_below(odd.size())];
    text += replace_all(line, "{}", std::to_string(number));
  }
  const auto outline = [](const Stream& stream) {
    std::string lines;
    for (const Problem& problem : stream.totals.problems)
      lines += fmt::format("{} {}\n", problem.line, describe(problem));
    for (const FailedCheck& check : stream.failures.checks)
      lines += fmt::format("{} {}\n", check.line, check.details.size());
    return std::pair(stream.totals.checks, lines);
  };
  Parser observed([](std::string_view, const Line&, const Point&) {});
  observed.feed(text);
  RC_ASSERT(outline(parse(text)) == outline(observed.finish()));
}

RC_GTEST_PROP(Tap, NeverPassesAStreamWithAFailedCheck, ()) {
  RC_ASSERT(!passes(parse(random_stream() + "\n#\nnot ok\n" + random_stream())));
}

}  // namespace
}  // namespace assay::tap
