#include "match/glob.hpp"

#include <fnmatch.h>

#include "support.hpp"

namespace assay {
namespace {

TEST(Glob, CrossesFoldersOnlyWithTwoStars) {
  EXPECT_FALSE(Glob("*.c").matches("sub/a.c"));
  EXPECT_TRUE(Glob("**/*.c").matches("a.c"));
  EXPECT_TRUE(Glob("**/*.c").matches("x/y/a.c"));
}

TEST(Glob, TakesChoicesAndAnyBytes) {
  EXPECT_TRUE(Glob("{a,b*}.t").matches("bee.t"));
  EXPECT_FALSE(Glob("{a,b*}.t").matches("c.t"));
  EXPECT_TRUE(Glob("caf?.t").matches("café.t"));
  EXPECT_TRUE(Glob("*.t").matches("caf\xE9.t"));
  EXPECT_THAT(error_from([] { Glob("{a,b"); }), HasSubstr("never closed"));
}

RC_GTEST_PROP(Glob, AgreesWithFnmatch, ()) {
  const auto few = [](const std::vector<std::string>& pieces) {
    std::string text;
    for (std::size_t i = number_below(4); i > 0; --i) text += *rc::gen::elementOf(pieces);
    return text;
  };
  const std::string pattern = few({"a", ".", "/", "*a", "?", "[a-b]", "[!a]", "[[:alpha:]]", "[]*]",
                                   "[^.]", "[\\]a]", "\\*", "+"});
  const std::string path = few({"a", "b", ".", "/", "*", "+"});
  RC_ASSERT(Glob(pattern).matches(path) ==
            (fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME) == 0));
}

}  // namespace
}  // namespace assay
