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

using Pairs = std::vector<std::pair<std::string, std::string>>;

TEST(Numbers, MatchInTheSpellingsOfFortran) {
  for (const auto& [expected, actual] : Pairs{{"1.5D+10", "15e9"},
                                              {"1.5d0", "1.5"},
                                              {"1.D-3", ".001"},
                                              {"-1.5Q+4000", "-15e3999"},
                                              {"0.15E 02", "15"},
                                              {"0.15+100", "1.5E+99"},
                                              {"-.15-100", "-1.5-101"},
                                              {"1.0D+00-2.0D+00", "1-2"}}) {
    EXPECT_TRUE(within(expected, actual, {0.0})) << expected << " " << actual;
  }
  EXPECT_TRUE(within("1.0000000D+00", "9.9999999D-01", {1e-3}));
  EXPECT_TRUE(within("0.0000E+00", "0.1234-100", {1e-3}));
  EXPECT_TRUE(within("1.0000+101", "9.9999+100", {.rel = 1e-3}));
}

TEST(Numbers, NeverApplyTheBoundToAPartOfOne) {
  for (const auto& [expected, actual] : Pairs{{"1.0000D+10", "1.0009D+10"},
                                              {"1.0q+10", "1.0q+11"},
                                              {"1.0000+100", "1.0009+100"},
                                              {"1.0+100", "1.0+101"},
                                              {"0.10E 10", "0.11E 10"},
                                              {"1D+10", "2D+10"},
                                              {"1D+10", "1D+11"},
                                              {"0x1.8p+10", "0x1.8p+11"},
                                              {"0xa.bP-1", "0xa.bP-2"},
                                              {"T1.5e+10", "T1.5e+11"},
                                              {"1.2.3e+10", "1.2.3e+11"},
                                              {"10^6", "10^7"},
                                              {"10^-1", "10^-2"},
                                              {"10**6", "11**6"},
                                              {"1,000,000", "2,000,000"},
                                              {"1,000,000", "1,001,000"},
                                              {"1'000", "2'000"}}) {
    EXPECT_FALSE(within(expected, actual, {1.0})) << expected << " " << actual;
  }
  EXPECT_FALSE(within("1,5", "1,05", {0.0}));
  EXPECT_FALSE(within("1,05", "1,005", {0.0}));
}

TEST(Numbers, NeverTakeOtherTextForATinyOne) {
  for (const auto& [expected, actual] :
       Pairs{{"0.5-100", "7.5-200"}, {"0.5-100", "0"}, {"0d12", "0d13"}, {"12d-45", "99d-46"}}) {
    EXPECT_FALSE(within(expected, actual, {1.0})) << expected << " " << actual;
  }
}

TEST(Numbers, StayApartInListsAndRanges) {
  for (const auto& [expected, actual] : Pairs{{"100,200,0.5", "101,199,0.6"},
                                              {"1.5-20", "1.6-21"},
                                              {"1.5+100i", "1.6+101i"},
                                              {"1.5-100.5", "1.6-100.6"},
                                              {"step-5", "step-6"},
                                              {"**5**", "**6**"},
                                              {"12.5E 45.5N", "12.6E 45.6N"},
                                              {"1.5days", "1.6days"}}) {
    EXPECT_TRUE(within(expected, actual, {1.0})) << expected << " " << actual;
  }
}

RC_GTEST_PROP(Numbers, GetOneVerdictWhateverTheExponentsLetter, ()) {
  const std::size_t mantissa = 1000 + number_below(8000);
  const std::size_t other = mantissa + number_below(20);
  const int power = static_cast<int>(number_below(30)) - 15;
  const int other_power = power + static_cast<int>(number_below(4) / 3);
  const auto spelt = [](std::size_t digits, char letter, int exponent) {
    return fmt::format("x = 0.{}{}{:+03}, y\n", digits, letter, exponent);
  };
  const auto letter = [] { return *rc::gen::element('E', 'D', 'd', 'Q', 'q'); };
  RC_ASSERT(within(spelt(mantissa, letter(), power), spelt(other, letter(), other_power), {1e-3}) ==
            within(spelt(mantissa, 'e', power), spelt(other, 'e', other_power), {1e-3}));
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
