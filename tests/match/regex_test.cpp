#include "match/regex.hpp"

#include "support.hpp"

namespace assay {
namespace {

// Characters of every length, and every way not to be one. The last is a private-use character.
std::string odd_text() {
  return text_from({"a", "é", "€", "😀", "\xE9", "\x80", "\xFF", "\xC3", "\xE2\x82", "\xC0\x80",
                    "\xE0\x80\x80", "\xED\xA0\x80", "\xF0\x80\x80\x80", "\xF4\x90\x80\x80",
                    "\xF4\x8F", "\xF4\x8F\xBF\xA9"});
}

TEST(Regex, NegatedClassesMatchOutsideAscii) {
  for (const char* pattern : {R"(/home/\S+)", R"(/home/\D+x)", R"(/home/jos\W/x)", "/home/[^ ]+"}) {
    EXPECT_EQ(Regex(pattern).replace_all("in /home/josé/x now", "PATH"), "in PATH now") << pattern;
    EXPECT_EQ(Regex(pattern).replace_all("\xE0 /home/jos\xE9/x \xFF", "PATH"), "\xE0 PATH \xFF");
  }
}

TEST(Regex, TakesAStrayByteForOneCharacter) {
  EXPECT_EQ(Regex("at .*").replace_all("at caf\xE9 12:00", "AT"), "AT");
  EXPECT_EQ(Regex(".").replace_all("é\xE9€\xE2\x82", "x"), "xxxxx");
  EXPECT_TRUE(Regex("^caf.$").found_in("caf\xE9"));
  EXPECT_FALSE(Regex("^ok$").found_in("\xE9ok\xE9"));
  EXPECT_TRUE(Regex::of_python(R"(\S+ \d+)").matches_all("caf\xE9 12"));
}

TEST(Regex, MatchesAStrayByteOfThePatternOnlyWithItself) {
  const Regex regex = Regex::of_python("caf\xE9 \\d+");
  EXPECT_TRUE(regex.matches_all("caf\xE9 12"));
  for (const char* other : {"caf\xE8 12", "caf\xA9 12", "café 12", "caf\xF4\x8F\xBF\xA9 12"}) {
    EXPECT_FALSE(regex.matches_all(other)) << other;
  }
}

TEST(Regex, RefusesToSplitACharacter) {
  EXPECT_THAT(error_from([] { return Regex(R"(a\C)"); }), HasSubstr("bad pattern"));
}

RC_GTEST_PROP(Regex, ChangesOnlyTheBytesThatItReplaces, ()) {
  const std::string before = odd_text();
  const std::string after = odd_text();
  const std::string with = odd_text();
  const std::string line = before + "<" + odd_text() + ">" + after;
  const std::string replaced = before + with + after;
  for (const char* pattern : {"<.*>", R"(<\S*>)", R"(<\D*>)", "<[^>]*>"}) {
    RC_ASSERT(Regex(pattern).replace_all(line, with) == replaced);
  }
}

RC_GTEST_PROP(Regex, MatchesQuotedTextOnlyWithItself, ()) {
  const std::string text = odd_text();
  const std::string other = odd_text();
  const Regex regex = Regex::of_python(regex_quote(text));
  RC_ASSERT(regex.matches_all(text));
  RC_ASSERT(regex.matches_all(other) == (other == text));
}

}  // namespace
}  // namespace assay
