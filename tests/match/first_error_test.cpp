#include "match/first_error.hpp"

#include "support.hpp"

namespace assay {
namespace {

TEST(FirstError, IsALineAsCompilersAndTestLibrariesWriteThem) {
  for (const char* line :
       {"a.c:3:1: error: x", "a: a.c:2: main: Assertion `x' failed.", "not ok", "not ok 3 - ok",
        "[  FAILED  ] A.B", "a.cc:12: Failure", "ValueError: x", "make: *** [all] Error 2",
        "sh: 1: x: not found", "FAIL: a", "==1==ERROR: AddressSanitizer: x", "9 passed, 10 failed"})
    EXPECT_TRUE(looks_like_error(line)) << line;
}

TEST(FirstError, IsNoLineOfSuccess) {
  for (const char* line :
       {"ok 1 - error: is shown", "[ RUN      ] Fatal.Works", "PASS: failed-open",
        "cc -Werror error.c", "9 passed, 0 failed", "# FAIL:  0", "not ok 2 # TODO",
        "testing a failed login ... ok", "XFAIL: a"})
    EXPECT_FALSE(looks_like_error(line)) << line;
}

TEST(FirstError, ComesWithItsPlaceAndItsNeighbours) {
  const FirstError error = first_error_in(Content("1\n2\r\n3\nerror: a\nerror: b"));
  EXPECT_EQ(error.line, 4U);
  EXPECT_EQ(error.offset, 7U);
  EXPECT_EQ(error.before + "|" + error.text, "2\n3\n|error: a\nerror: b\n");
}

}  // namespace
}  // namespace assay
