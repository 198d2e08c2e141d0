#include <filesystem>

#include <thread>
#include "support.hpp"
#include "sys/atomic_file.hpp"
#include "sys/content_hash.hpp"
#include "sys/folder_view.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

TEST(RunningHash, IsTheSameWhetherLinesAreAddedSinglyOrTogether) {
  std::string text;
  for (int line = 0; line < 50'000; ++line) text += std::to_string(line) + "\n";
  std::vector<std::string_view> lines = split_lines(text);
  lines[20'000] = "from elsewhere\n";
  RunningHash singly;
  for (const std::string_view line : lines) singly.add(line);
  RunningHash together;
  together.add_each(lines);
  EXPECT_EQ(together.text(), singly.text());
}

TEST(AtomicFile, LeavesTheOldFileAndNoOtherUnlessItIsCommitted) {
  const Sandbox files;
  {
    AtomicFile file(files.write("a", "old"));
    file.write("new");
    file.prepare();
  }
  EXPECT_EQ(files.read("a"), "old");
  EXPECT_EQ(list_folder(files.root()).size(), 1U);
}

TEST(AtomicFile, WritesThroughALinkAndKeepsThePermissions) {
  const Sandbox files;
  fs::permissions(files.write("a", "old"), fs::perms::owner_all);
  fs::create_symlink("a", files / "link");
  AtomicFile file(files / "link");
  file.write("new");
  file.commit();
  EXPECT_EQ(files.read("a"), "new");
  EXPECT_TRUE(is_link(files / "link"));
  EXPECT_EQ(fs::status(files / "a").permissions(), fs::perms::owner_all);
}

RC_GTEST_PROP(Fingerprint, DoesNotDependOnHowTheBytesArrive, ()) {
  const std::string text = text_from({"a", std::string(5000, 'b')});
  const std::size_t cut = number_below(text.size() + 1);
  Fingerprint pieces;
  pieces.add(std::string_view(text).substr(0, cut));
  pieces.add(std::string_view(text).substr(cut));
  RC_ASSERT(pieces.text() == fingerprint_of(Content(text)));
  RC_ASSERT(pieces.text() != fingerprint_of(Content(text + "a")));
}

TEST(Spool, SavesAllOfALongOutputAndNothingOfOneThatIsNotNeeded) {
  const Sandbox files;
  const std::string text = "start" + std::string(mebibyte, 'x') + "end";
  Spool(files / "dropped").add(text);
  Spool kept(files / "kept");
  kept.add(text);
  const Excerpt excerpt = kept.save("output");
  EXPECT_EQ(excerpt.text, text.substr(text.size() - excerpt_bytes));
  EXPECT_TRUE(read_file(excerpt.file) == text);
  EXPECT_FALSE(exists(files / "dropped"));
}

TEST(FolderView, KeepsChangesFromTheOriginalAndUndoesThem) {
  const Sandbox files;
  files.write("input/sub/a", "old");
  FolderView view({files / "input"}, files / "view");
  append_to_file(view.path() + "/sub/a", " and more");
  create_file(view.path() + "/litter");
  files.write("input/late", "");
  ASSERT_TRUE(view.restore());
  EXPECT_EQ(files.read("input/sub/a"), "old");
  EXPECT_EQ(read_file(view.path() + "/sub/a"), "old");
  EXPECT_FALSE(exists(view.path() + "/litter"));
  EXPECT_TRUE(exists(view.path() + "/late"));
}

TEST(OpenIfPresent, TakesAFileThatIsJustBeingMade) {
  const TemporaryFolder folder;
  const std::string path = join(folder.path(), "report");
  const std::jthread maker([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      create_file(path);
      remove_tree(path);
    }
  });
  for (int i = 0; i < 20'000; ++i) ASSERT_NO_THROW(open_if_present(path));
}

}  // namespace
}  // namespace assay
