#include <fmt/format.h>

#include "formats/ddtt/language/script.hpp"
#include "support.hpp"

namespace assay::ddtt {
namespace {

using Files = std::map<std::string, std::string, std::less<>>;

SourceFile source_of(const std::string& name, std::string text) {
  return std::make_shared<SourceText>(SourceText{name, name, std::move(text)});
}

Reader reader_of(const Files& files) {
  return Reader({[&files](std::string_view name, const Place& place) {
                   const auto found = files.find(name);
                   if (found == files.end()) throw error_at(place, "no such file");
                   return source_of(found->first, found->second);
                 },
                 [](const std::string& name) {
                   return name == "V" ? std::optional<std::string>("2") : std::nullopt;
                 }});
}

// The script s has the alias a of the grammar g, from its line 1.
std::string ddtt_error(const std::string& script, const std::string& grammar, Files files = {}) {
  files["g"] = grammar;
  files["s"] = "@NEWALIAS a g\n" + script;
  Reader reader = reader_of(files);
  return error_from([&] { parse_script(source_of("s", files["s"]), reader); });
}

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> all;
  for (const Phrase& phrase : phrases_of(source_of("f", text))) {
    for (const Word& word : phrase) all.push_back(word.text);
    all.emplace_back(";");
  }
  return all;
}

TEST(DdttWords, FollowQuotesCommentsAndContinuations) {
  EXPECT_THAT(words_of("* no \\\na K=\"x \"\"y\"\" @z\"\\\n* no\n  L= @B \"@c\"\n\nd\x1a\n"),
              ElementsAre("a", "K=x \"y\" @z", "L=", ";", "@B", "@c", ";", "d", ";"));
  EXPECT_THAT(words_of("a \"SELECT \\\n* FROM\" \"C:\\\"\nb"),
              ElementsAre("a", "SELECT * FROM", "C:\\", ";", "b", ";"));
}

RC_GTEST_PROP(DdttWords, HoldAnyLineInQuotes, ()) {
  const std::string value = text_from({"a", " ", "\"", "\\", "*", "@", "=", "é", "\t"});
  std::string quoted;
  for (const char c : value) quoted.append(c == '"' ? 2 : 1, c);
  RC_ASSERT(words_of("a K=\"" + quoted + "\"").at(1) == "K=" + value);
}

TEST(DdttScripts, AreBlamedWithLineAndColumn) {
  for (const auto& [script, error] :
       Files{{"a F X=\"é\" Y=\"open\nmore\"", "s:2:13: this quote is never closed"},
             {"@LOOP 2\n  @LOOP 3\n@ENDLOOP", "s:2:1: this @LOOP has no @ENDLOOP"},
             {"@LOOP 2\n@THREAD t\n@ENDLOOP", "s:2:1: this @LOOP has no @ENDLOOP"},
             {"@ENDLOOP", "s:2:1: no @LOOP is open"},
             {"@LOOP 0 @ENDLOOP", "s:2:7: a loop's count"},
             {"@LOOP 1.5 @ENDLOOP", "s:2:7: a loop's count"},
             {"@LOOP a\n@ENDLOOP", "s:2:1: expected @LOOP COUNT"},
             {"@LOOP 2 @IF $COND=K @ENDLOOP", "s:2:9: @IF needs"},
             {"@IF $COND=K", "s:2:1: @IF needs"},
             {"@IF $COND=1 a F", "s:2:5: expected $COND=KEYWORD"},
             {"@THREAD t\na F", "s:3:1: unknown alias"},
             {"@THREAD t @LOG $(K)", "s:2:16: no alias"},
             {"@NEWALIAS A g", "s:2:11: this thread already has"},
             {"@NEWALIAS b %NONE%", "s:2:13: the environment variable NONE"},
             {"@LOPP 2", "s:2:1: unknown directive @LOPP; is it @LOOP?"},
             {"@LOG two words", "s:2:10: one word too many"},
             {"@PAUSE soon", "s:2:8: expected a number of seconds"},
             {"a F EV_RD=1",
              "s:2:5: EV_RD would never be checked: no function of g expects RD; is it RC?"},
             {"a SET ET_X", "s:2:7: ET_X would never be checked"},
             {"a F ET_RC=0", "s:2:11: unknown type"},
             {"a F EV_RC", "s:2:5: expected KEYWORD=VALUE"},
             {"a F EV_RC = 0", "s:2:11: write KEYWORD=VALUE without spaces"},
             {"a F X=1\n EV_RC=0", "s:3:2: a statement cannot start with KEYWORD=VALUE"},
             {"a F X=1 \\\na F", "s:3:1: expected KEYWORD=VALUE"},
             {"a F X=$(Y", "s:2:7: expected $(KEYWORD)"},
             {"a F * why", "s:2:5: a comment's * must be"},
             {"a COMPARE $BUFER2=b", "s:2:11: COMPARE takes no $BUFER2; is it $BUFFER2?"},
             {"a COMPARE BUFFER2=b", "s:2:11: COMPARE takes no BUFFER2"},
             {"\x1a\na F", "s:2:1: text follows this Ctrl-Z"},
             {std::string("a\0", 2), "s:2: a NUL byte"},
             {"@IMPORT s", "s:2:9: an import cycle: s -> s"}}) {
    EXPECT_THAT(ddtt_error(script, "F $DLL=d X=NUM $EXPECTED RC=NUM"), StartsWith(error));
  }
}

TEST(DdttGrammars, AreBlamedWithLineAndColumn) {
  for (const auto& [grammar, error] :
       Files{{"F X=NUM", "g:1:1: F needs a $DLL"},
             {"F $DLL=d\nf $DLL=d", "g:2:1: f is already defined, at g:1"},
             {"F $DLL=d\n  $EXPECTED RC=NUM", "g:2:3: expected the name of a function"},
             {"F $DLL=d $EXPECT RC=NUM", "g:1:10: expected KEYWORD=TYPE"},
             {"F $DLL=d X=NUM x=NUM", "g:1:16: x is given twice"},
             {"F $DLL=d $DLL=e", "g:1:10: $DLL is given twice"},
             {"F $DLL=d EV_X=NUM", "g:1:10: names that start with EV_"},
             {"@THREAD t", "g:1:1: a grammar has no directive"},
             {"@IMPORT h", "h:1:9: an import cycle: g -> h -> g"}}) {
    EXPECT_THAT(ddtt_error("", grammar, {{"h", "@IMPORT g"}}), StartsWith(error));
  }
}

TEST(DdttGrammars, MayShareAnImportAndReplaceABuiltInFunction) {
  EXPECT_EQ(ddtt_error("a CLEAR $X=1 EV_RC=0", "@IMPORT h @IMPORT h @IMPORT global.gra",
                       {{"h", "CLEAR $DLL=d $EXPECTED RC=NUM"}}),
            "");
}

TEST(DdttPrototypes, ThatCouldBeMisreadAreRefused) {
  for (const auto& [prototype, error] :
       Files{{"int R", "expected a prototype"},
             {"int (int X)", "expected a type and a keyword"},
             {"int R(unsigned long)", "expected a type and a keyword"},
             {"int R(uLong X)", "unknown C type"},
             {"long double R()", "unknown C type"},
             {"int R(unsigned char* X)", "write NAME[] for a buffer"},
             {"int R(int X[4])", "expected char NAME[SIZE]"},
             {"int R(uint8_t 256)", "not an unsigned 8-bit integer"},
             {"int R(int X, ..., float Y)", "C passes an int or a double"},
             {"int RESULT(int R)", "R is expected, but is not the result"}}) {
    EXPECT_THAT(ddtt_error("", "F $DLL=d $CALL=\"" + prototype + "\" $EXPECTED R=NUM"),
                testing::AllOf(StartsWith("g:1:16: "), HasSubstr(error)));
  }
}

TEST(DdttLimits, StopImportsThatMultiplyAndLoopsThatNestWithoutEnd) {
  Files files{{"f40", "@LOG x"}};
  std::string loops;
  for (int i = 0; i < 40; ++i) {
    files[fmt::format("f{}", i)] = fmt::format("@IMPORT f{0} @IMPORT f{0}", i + 1);
    loops += "@LOOP 2 @LOOP 2\n";
  }
  EXPECT_THAT(ddtt_error("@IMPORT f0", "", files), HasSubstr("over the limit"));
  EXPECT_THAT(ddtt_error(loops, ""), HasSubstr("over the limit of 64"));
}

RC_GTEST_PROP(DdttScripts, AreReadOrBlamedWhateverTheyHold, ()) {
  const std::string error =
      ddtt_error(text_from({"\na F ", "\n@LOOP 2 ", "\n@LOOP [a, X] ", "\n@ENDLOOP ",
                            "\n@IF $COND=X ", "\n@LOG ", "\n@THREAD t @NEWALIAS a g ",
                            "X=", "ET_RC ", "%V%", "$(X)", "\"", "\\\n", "\r"}),
                 "F $DLL=d $EXPECTED RC=NUM");
  RC_ASSERT(error.empty() || error.starts_with("s:"));
}

RC_GTEST_PROP(DdttGrammars, AreReadOrBlamedWhateverTheyHold, ()) {
  const std::string prototype = text_from(
      {"int ", "unsigned ", "char", "void", "*", " X", ",", "[", "]", "...", "4", " NULL"});
  const std::string rest =
      text_from({" X=NUM", " $EXPECTED", "\nG $DLL=d", " $FUNC=", "=", "\\\n"});
  const std::string error = ddtt_error("", "F $DLL=d $CALL=\"int R(" + prototype + ")\"" + rest);
  RC_ASSERT(error.empty() || error.starts_with("g:"));
}

TEST(DdttValues, HaveTypes) {
  for (const char* number :
       {"0", "-007", "+0xfF", "1.", ".5", "-1.5E+300", "99999999999999999999"}) {
    EXPECT_TRUE(is_of_type(number, Type::num)) << number;
  }
  for (const char* other : {"", "-", ".", "0x", "0x-1", "--1", "1e", "1 ", "1,5", "nan", "e5"}) {
    EXPECT_FALSE(is_of_type(other, Type::num)) << other;
  }
  EXPECT_FALSE(is_of_type("", Type::alpha));
  EXPECT_FALSE(same_value("18446744073709551616", "18446744073709551617", Type::num));
  EXPECT_FALSE(same_value("9007199254740993.0", "9007199254740992.0", Type::num));
  EXPECT_FALSE(same_value("1e400", "1e401", Type::num));
  EXPECT_TRUE(same_value("-0.0", "0e5", Type::num));
}

RC_GTEST_PROP(DdttValues, AreEqualInEverySpellingAndOnlyThen, ()) {
  const auto number = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
  const std::uint64_t other = number ^ (std::uint64_t{1} << number_below(64));
  const auto spelt = [](std::uint64_t value) {
    return fmt::format(
        fmt::runtime(*rc::gen::element<std::string>("{}", "+00{}", "{:#X}", "{}.00", "{}00e-2")),
        value);
  };
  RC_ASSERT(same_value(spelt(number), spelt(number), Type::num));
  RC_ASSERT(!same_value(spelt(number), spelt(other), Type::num));
  RC_ASSERT(integer_of(spelt(number)).value().bits() == number);
}

}  // namespace
}  // namespace assay::ddtt
