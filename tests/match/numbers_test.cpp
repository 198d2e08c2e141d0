#include "match/numbers.hpp"

#include <fmt/format.h>

#include "match/likeness.hpp"
#include "support.hpp"

namespace assay {
namespace {

bool within(std::string_view expected, std::string_view actual, Tolerance tolerance = {0.1}) {
  return compare_numbers(expected, actual, tolerance).matches();
}

TEST(Numbers, MatchInAnySpelling) {
  for (const auto& [expected, actual] :
       std::vector<std::pair<std::string, std::string>>{{"1e-12", "1e-012"},
                                                        {"1.0", "1"},
                                                        {"+.5", "0.50"},
                                                        {"-0.000", "0"},
                                                        {"1200", "1.2E+3"},
                                                        {"NaN", "-nan"},
                                                        {"inf", "Infinity"},
                                                        {"5.e1", "50"},
                                                        {"t=007ms", "t=7ms"}}) {
    EXPECT_TRUE(within(expected, actual, {0.0})) << expected << " " << actual;
  }
}

TEST(Numbers, MayBeOffByExactlyTheBound) {
  EXPECT_TRUE(within("1.0", "1.1"));
  EXPECT_TRUE(within("-0.05", "0.05"));
  EXPECT_FALSE(within("1.0", "1.100001"));
  EXPECT_FALSE(within("1.0", "0.89"));
}

TEST(Numbers, TakeTheWiderOfTheTwoBounds) {
  EXPECT_TRUE(within("1000 0", "1009 0.09", {0.1, 0.01}));
  EXPECT_FALSE(within("1000", "1010.05", {0.1, 0.01}));
  EXPECT_FALSE(within("0", "1e-30", {.rel = 0.5}));
}

TEST(Numbers, NeverForgiveWhatIsNotFinite) {
  for (const char* actual : {"nan", "inf", "-inf", "1e99999"}) {
    EXPECT_FALSE(within("1.0", actual, {1e300, 1e300})) << actual;
    EXPECT_FALSE(within(actual, "1.0", {1e300, 1e300})) << actual;
  }
  EXPECT_FALSE(within("inf", "-inf"));
  EXPECT_FALSE(within("1e99999", "2e99999"));
}

TEST(Numbers, CountEveryDigitOfALongOne) {
  EXPECT_FALSE(within("9007199254740992", "9007199254740993"));
  EXPECT_FALSE(within("123456789012345678901234567890", "123456789012345678901234567891"));
}

TEST(Numbers, LeaveNamesAndVersionsAsText) {
  for (const auto& [expected, actual] :
       std::vector<std::pair<std::string, std::string>>{{"x1", "x2"},
                                                        {"1.2.3", "1.2.4"},
                                                        {"1.2.3", "1.3.3"},
                                                        {"0x10", "0x11"},
                                                        {"3a7", "4a7"},
                                                        {"a 1", "a  1"},
                                                        {"1\n", "1"},
                                                        {"1 2", "1"},
                                                        {"info", "INFO"},
                                                        {"5.", "5"}}) {
    EXPECT_FALSE(within(expected, actual, {100.0})) << expected << " " << actual;
  }
}

RC_GTEST_PROP(Numbers, AgreeWithWholeNumberArithmetic, ()) {
  const auto milli = [] { return static_cast<int>(number_below(4000)) - 2000; };
  const int expected = milli();
  const int actual = expected + milli() / 100;
  const auto line = [](int value) { return fmt::format("x = {:.3f}, y\n", value / 1000.0); };
  RC_ASSERT(within(line(expected), line(actual), {0.01}) == (std::abs(actual - expected) <= 10));
}

RC_GTEST_PROP(Likeness, LeavesUnchangedOnlyLinesThatAreAlike, ()) {
  const std::vector<std::string> pieces{"1\n", "1.01\n", "2\n", "a  b\n", "a b \n", "\n"};
  const std::string left = text_from(pieces);
  const std::string right = text_from(pieces);
  const auto expected = split_lines(left);
  const auto actual = split_lines(right);
  const MatchRules rules{.tolerance = {0.1}, .loose_spaces = *rc::gen::arbitrary<bool>()};
  std::vector<Edit> edits = diff_unlike(expected, actual, rules);
  edits.push_back({expected.size(), expected.size(), actual.size(), actual.size()});
  Edit done;
  for (const Edit& edit : edits) {
    RC_ASSERT(edit.old_begin - done.old_end == edit.new_begin - done.new_end);
    for (std::size_t i = 0; done.old_end + i < edit.old_begin; ++i) {
      RC_ASSERT(alike(expected[done.old_end + i], actual[done.new_end + i], rules));
    }
    done = edit;
  }
}

}  // namespace
}  // namespace assay
