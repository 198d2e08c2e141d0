#include "suite/affected.hpp"

#include <gtest/gtest.h>

namespace assay {
namespace {

TEST(Mirrors, TakesATreeOfTestsThatRepeatsTheSources) {
  EXPECT_TRUE(mirrors("/p/tools/regression/usr.bin/jot", "/p/usr.bin/jot"));
  EXPECT_TRUE(mirrors("/p/tools/regression/usr.bin/jot/cases", "/p/usr.bin/jot"));
  EXPECT_TRUE(mirrors("/p/tools/regression/lib/libc", "/p/lib/libc/stdio"));
  EXPECT_TRUE(mirrors("/p/tests/match", "/p/src/match"));
}

TEST(Mirrors, TakesNoNeighbourAndNoPartOfAName) {
  EXPECT_FALSE(mirrors("/p/tools/regression/usr.bin/sed", "/p/usr.bin/jot"));
  EXPECT_FALSE(mirrors("/p/tools/regression/usr.bin/jot2", "/p/usr.bin/jot"));
  EXPECT_FALSE(mirrors("/p/tests/match", "/p"));
}

}  // namespace
}  // namespace assay
