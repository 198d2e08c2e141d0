#include "sys/path.hpp"

#include <filesystem>

#include "support.hpp"

namespace assay {
namespace {

std::string random_path() {
  std::string path = "/no-such-folder";
  for (std::size_t i = number_below(6); i > 0; --i)
    path += *rc::gen::element<std::string>("/a", "/ab", "/.", "/..", "/", "/a.b");
  return path;
}

RC_GTEST_PROP(Path, IsMadeAbsoluteAsTheStandardLibraryDoesIt, ()) {
  const std::string path = random_path();
  std::string normal = std::filesystem::path(path).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  RC_ASSERT(absolute_path(path) == normal);
}

RC_GTEST_PROP(Path, LeadsBackFromItsRelativeForm, ()) {
  const std::string path = absolute_path(random_path());
  const std::string base = absolute_path(random_path());
  const std::string relative = relative_path(path, base);
  RC_ASSERT(absolute_path(relative, base) == path);
  RC_ASSERT(is_within(path, base) == !relative.starts_with(".."));
}

TEST(Path, GoesUpFromWhereALinkLeads) {
  const Sandbox files;
  files.write("deep/inner/file", "");
  std::filesystem::create_symlink("deep/inner", files / "link");
  EXPECT_EQ(absolute_path("link/../x", files.root()), files / "deep/x");
  EXPECT_EQ(real_place(files / "link"), files / "link");
  EXPECT_EQ(real_path(files / "link/new"), files / "deep/inner/new");
}

}  // namespace
}  // namespace assay
