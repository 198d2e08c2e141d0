#include <fmt/format.h>

#include <regex>

#include "formats/automake/make_database.hpp"
#include "formats/automake/results_file.hpp"
#include "formats/build_folder.hpp"
#include "formats/ctest/cmake_text.hpp"
#include "formats/meson/pickle.hpp"
#include "formats/meson/protocols.hpp"
#include "match/regex.hpp"
#include "support.hpp"
#include "sys/process.hpp"

namespace assay {
namespace {

bool cmake_finds(std::string_view pattern, std::string_view text) {
  return Regex(ctest::from_cmake_regex(pattern), Regex::Unit::byte).found_in(text);
}

TEST(CmakeRegex, HasNoClassesOrCountsAndAnchorsOnlyTheWholeText) {
  EXPECT_FALSE(cmake_finds(R"(\d)", "1"));
  EXPECT_TRUE(cmake_finds(R"(\d{2})", "d{2}"));
  EXPECT_FALSE(cmake_finds("^b", "a\nb"));
  EXPECT_FALSE(cmake_finds("a$", "a\n"));
  EXPECT_TRUE(cmake_finds("a.b", "a\nb"));
}

// Where CMake takes one of these patterns, it means what POSIX says.
RC_GTEST_PROP(CmakeRegex, AgreesWithTheExtendedExpressionsOfPosix, ()) {
  const std::string pattern =
      "a" + *rc::gen::resize(6, rc::gen::exec([] {
                               return text_from({"a", "b", ".", "[ab]", "[^a]", "[a-c]", "(a|b)",
                                                 "(ab)", "*", "+", "?", "|c"});
                             }));
  const std::string text =
      *rc::gen::resize(8, rc::gen::exec([] { return text_from({"a", "b", "c", "d"}); }));
  RC_PRE(error_from([&] { ctest::from_cmake_regex(pattern); }).empty());
  RC_ASSERT(cmake_finds(pattern, text) ==
            std::regex_search(text, std::regex(pattern, std::regex::extended)));
}

TEST(CmakeList, KeepsSemicolonsThatAreEscapedOrInBrackets) {
  EXPECT_THAT(ctest::list_items(R"(a;;b\;c;[d;e])"), ElementsAre("a", "b;c", "[d;e]"));
}

std::string pickled(std::string_view value, int protocol) {
  return output_of({{"python3", "-c",
                     fmt::format("import pickle, sys, types; shared = ['s']; "
                                 "sys.stdout.buffer.write(pickle.dumps({}, {}))",
                                 value, protocol)}});
}

TEST(Pickle, ReadsWhatPythonWritesInEachProtocol) {
  for (const int protocol : {3, 4, 5}) {
    const meson::Pickle pickle(
        pickled("types.SimpleNamespace(n=[-1, 300, -2**40, 0.5, True], a=shared, b=shared, t=('é' "
                "* 200,), z=None)",
                protocol));
    const meson::PickleValue& top = pickle.top();
    std::vector<double> numbers;
    for (const meson::PickleValue* item : top["n"].items) numbers.push_back(item->number);
    EXPECT_THAT(numbers, ElementsAre(-1, 300, -1099511627776.0, 0.5, 1));
    EXPECT_THAT(top["b"].texts(), ElementsAre("s"));
    EXPECT_EQ(top["t"].texts().at(0).size(), 400U);
    EXPECT_FALSE(top["z"].is_true());
  }
}

RC_GTEST_PROP(Pickle, RefusesAFileThatIsCutShortAnywhere, ()) {
  static const std::string whole = pickled("[{'a': shared, 'b': (1, 2.0, {3})}, shared]", 4);
  const std::string part = whole.substr(0, number_below(whole.size()));
  RC_ASSERT(!error_from([&] { const meson::Pickle pickle(part); }).empty());
}

RC_GTEST_PROP(MesonTap, NeverPassesAFailedCheckHoweverTheOutputIsCut, ()) {
  const std::vector<std::string> lines{"ok\n",     "ok # SKIP\n", "1..2\n", "not ok # TODO\n",
                                       "# note\n", "words\n",     "  ---\n"};
  const std::string output = text_from(lines) + "not ok\n" + text_from(lines);
  meson::OutputJudge judge(meson::TestProtocol::tap, *rc::gen::element(61, 100, 107, 112));
  const std::size_t cut = number_below(output.size());
  judge.add(output.substr(0, cut));
  judge.add(output.substr(cut));
  RC_ASSERT(judge.finish(0).outcome.status == Status::fail);
}

RC_GTEST_PROP(DriverResults, OneBadResultFailsTheTestWhateverElseIsThere, ()) {
  const std::vector<std::string> lines{":test-result: PASS\n", ":test-result:XFAIL\n",
                                       ":test-result: SKIP\r\n", ":global-test-result: PASS\n"};
  const std::string bad = *rc::gen::element<std::string>("FAIL", "XPASS", "ERROR x");
  const Verdict verdict = automake::verdict_in_results(text_from(lines) + " :test-result:\t" + bad +
                                                       "\n" + text_from(lines));
  RC_ASSERT(verdict.outcome.status == Status::fail);
}

TEST(MakeDatabase, FollowsVariablesToTheirUseOfTheTarget) {
  const automake::MakeDatabase database(
      "# Variables\nA = $(B) $(A)\ndefine B\n${C:.x=}\nendef\nC = $(@F)\nD = $$@ $(D)\n# Files\n");
  EXPECT_TRUE(database.depends_on_target("$(A)"));
  EXPECT_FALSE(database.depends_on_target("$(D) $"));
}

class ListedFolder final : public BuildFolder {
 public:
  ListedFolder() : BuildFolder("/build") {}
  std::vector<Command> build_commands(std::span<const Test> /*tests*/,
                                      std::size_t /*jobs*/) const override {
    return {};
  }
  Command refresh_command() const override { return {}; }
  std::string sign_of_staleness() const override { return {}; }
  std::string configure_script(const Relocation& /*moved*/) const override { return {}; }
};

RC_GTEST_PROP(BuildEntries, GetUniqueNamesAndComeAfterThoseThatTheyWaitFor, ()) {
  ListedFolder folder;
  folder.entries.resize(1 + number_below(20));
  for (std::size_t i = 0; i < folder.entries.size(); ++i) {
    BuildEntry& entry = folder.entries[i];
    entry.name = *rc::gen::element<std::string>("a", "a (2)", "a (3)", "b");
    entry.ties.priority = static_cast<double>(number_below(3));
    if (i + 1 < folder.entries.size())
      entry.ties.after = {i + 1 + number_below(folder.entries.size() - i - 1)};
  }
  settle_entries(folder);
  std::set<std::string> names;
  for (const BuildEntry& entry : folder.entries) {
    RC_ASSERT(entry.ties.number == names.size());
    RC_ASSERT(names.insert(entry.name).second);
    for (const std::size_t earlier : entry.ties.after) RC_ASSERT(earlier < entry.ties.number);
  }
}

}  // namespace
}  // namespace assay
