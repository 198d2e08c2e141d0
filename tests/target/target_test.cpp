#include <fmt/format.h>

#include "match/mark_finder.hpp"
#include "settings/target_keys.hpp"
#include "support.hpp"
#include "target/guest/kernel_image.hpp"
#include "target/shell/path_map.hpp"
#include "target/shell/shell_target.hpp"

namespace assay {
namespace {

std::string text_of(const std::vector<std::string>& pieces) {
  std::string text;
  for (const std::string& piece : *rc::gen::container<Texts>(rc::gen::elementOf(pieces)))
    text += piece;
  return text;
}

RC_GTEST_PROP(MarkFinder, FindsTheSameHoweverTheStreamIsCut, ()) {
  const std::string text = text_of({"a", "b", "aab", "c", "aabc"});
  MarkFinder finder("aabc");
  std::string found;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view piece = rest.substr(0, *rc::gen::inRange<std::size_t>(1, 7));
    finder.feed(piece, appending_to(found), [&] { found += '|'; });
    rest.remove_prefix(piece.size());
  }
  RC_ASSERT(found + finder.finish() == replace_all(text, "aabc", "|"));
}

PathMap map_of(const std::string& root) {
  return {"/T", {.run_folder = root + "/.assay/runs/1", .roots = {root, "/"}}};
}

TEST(PathMap, MovesOnlyWholePathsOfTheProject) {
  const PathMap map = map_of("/p");
  EXPECT_EQ(map.text_there("/p/a:/p -I/p/b x=/p/.assay/runs/1/t"),
            "/T/fs/p/a:/T/fs/p -I/T/fs/p/b x=/T/run/p/.assay/runs/1/t");
  for (const std::string text : {"/bin/sh", "/usr/p/a", "/pq", "a/p", "./p", "${x}/p", "/a-b/p"})
    EXPECT_EQ(map.text_there(text), text);
}

TEST(PathMap, FindsAPathThatAScriptHasQuoted) {
  const std::string root = "/home/it's";
  EXPECT_EQ(map_of(root).script_there("cat " + shell_quote(root + "/a")),
            "cat " + shell_quote("/T/fs" + root + "/a"));
  const std::string scratch = root + "/.assay/runs/1/t";
  EXPECT_EQ(map_of(root).script_there(shell_quote(scratch)), shell_quote("/T/run" + scratch));
}

RC_GTEST_PROP(PathRestorer, UndoesTheMap, ()) {
  const std::string text = text_of({"/p", "/", " ", "T", "/.assay/runs/1", "\n"});
  std::string restored;
  PathRestorer restorer("/T", appending_to(restored));
  for (const char c : map_of("/p").text_there(text)) restorer.add({&c, 1});
  restorer.finish();
  RC_ASSERT(restored == text);
}

RC_GTEST_PROP(KernelLogOfATarget, GivesWhatIsNewAfterOldLinesAreDropped, ()) {
  const auto old = *rc::gen::inRange(3, 20);
  const auto added = *rc::gen::inRange(0, 20);
  const auto lines = [](int from, int to) {
    std::string text;
    for (int number = from; number < to; ++number) text += fmt::format("[{}] line\n", number);
    return text;
  };
  const std::string now =
      lines(*rc::gen::inRange(0, old - 1), old + added).substr(*rc::gen::inRange(0, 3));
  RC_ASSERT(new_log_lines(lines(0, old), now) == lines(old, old + added));
}

TEST(KernelLogOfATarget, IsAllNewOnceItHasBeenCleared) {
  EXPECT_EQ(new_log_lines("[1] a\n[2] b\n", "[3] c\n"), "[3] c\n");
}

TEST(SshUrl, HasAUserAHostAndAPort) {
  const SshAddress address = parse_ssh_url("SSH://me@corp@[::1]:2222/");
  EXPECT_EQ(std::tie(address.user, address.host, address.port),
            std::make_tuple("me@corp", "::1", "2222"));
  for (const char* url : {"host", "ssh://", "ssh://-x", "ssh://h:0", "ssh://h:x", "ssh://h/dir",
                          "ssh://a b", "ssh://@h", "ssh://[::1"})
    EXPECT_THROW(parse_ssh_url(url), Error) << url;
}

TEST(KernelImage, IsKnownByItsBootProtocol) {
  std::string head(0x400, '\0');
  EXPECT_FALSE(read_kernel_image(head).is_known);
  head.replace(0x202, 4, "HdrS").replace(0x20f, 1, "\1").replace(0x300, 9, "6.1.0 (x)");
  EXPECT_EQ(read_kernel_image(head).machine, "i686");
  head[0x236] = 1;
  EXPECT_EQ(read_kernel_image(head).machine, "x86_64");
  EXPECT_EQ(read_kernel_image(head).release, "6.1.0");
}

}  // namespace
}  // namespace assay
