#include "formats/list/line.hpp"

#include <algorithm>

#include "support.hpp"

namespace assay::list {
namespace {

TEST(ListLine, SplitsAtTheLastTabs) {
  const ListLine line = parse_line("\tcut -d'\t' x -a y.au\t\t ../my answers/a.txt \r\n");
  EXPECT_EQ(line.command, "cut -d'\t' x -a y.au");
  EXPECT_EQ(line.answer, "../my answers/a.txt");
  EXPECT_FALSE(line.approximate);
}

TEST(ListLine, TakesOnlyAudioAfterDashA) {
  EXPECT_EQ(parse_line("check -a '../a b.WAV' -o out.WAV").answer, "../a b.WAV");
  EXPECT_EQ(parse_line("ls -a notes.txt").answer, "");
  EXPECT_EQ(parse_line("true # -a x.au").answer, "");
}

TEST(ListLine, FindsOnlyWholeFileNames) {
  for (const char* command : {"a >out.txt", "a -o=out.txt;", "a './out.txt'"})
    EXPECT_TRUE(names_file(command, "out.txt")) << command;
  for (const char* command : {"a about.txt", "a out.txt2", "a sub/out.txt"})
    EXPECT_FALSE(names_file(command, "out.txt")) << command;
}

RC_GTEST_PROP(ListLine, KeepsItsNameWhateverTheOtherLinesAre, ()) {
  const std::vector<std::string> others{"\n", "# x\n", "tool b\ta.au\r\n", "tool\n",
                                        "tool a\tb.au\n"};
  const std::vector<ContainerEntry> entries =
      parse_list(text_from(others) + "tool a\t\ta.au\r\n" + text_from(others), "/l", "l");
  RC_ASSERT(std::ranges::count(entries, parse_list("tool a\ta.au", "/l", "l").at(0).name,
                               &ContainerEntry::name) == 1);
}

RC_GTEST_PROP(ListLine, ReadsBackWhatWasQuotedForAShell, ()) {
  const std::string word = text_from({"a", " ", "'", "\"", "\\", "#", ";", "="});
  const std::vector<ShellWord> words = shell_words("tool " + shell_quote(word) + ">x");
  RC_ASSERT(words.size() == 4U && words[1].text == word);
}

}  // namespace
}  // namespace assay::list
