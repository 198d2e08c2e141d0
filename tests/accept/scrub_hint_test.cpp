#include "accept/scrub_hint.hpp"

#include "support.hpp"

namespace assay {
namespace {

std::string hint(std::string_view first, std::string_view second) {
  return scrub_setting(suggest_scrub(first, second));
}

TEST(ScrubHint, NamesTheUsualSuspects) {
  EXPECT_EQ(hint("at 0x7f01\n", "at 0x55ab\n"),
            R"(scrub = [{ pattern = "0x[0-9a-fA-F]+", with = "ADDR" }])");
  EXPECT_THAT(hint("[12:00:01] up\n", "[12:00:02] up\n"), HasSubstr("TIME"));
}

TEST(ScrubHint, HidesNoMoreThanWhatChanged) {
  EXPECT_EQ(hint("0x10: 3 items, pid 120\n", "0x10: 3 items, pid 98\n"),
            R"(scrub = [{ pattern = 'pid \d+(\.\d+)?', with = "pid N" }])");
  EXPECT_THAT(hint("/tmp/aB3x9\n", "/tmp/7Qz1k\n"), HasSubstr(R"('/tmp/[\w.]+')"));
}

TEST(ScrubHint, CoversSeveralChangesInALine) {
  EXPECT_EQ(suggest_scrub("took 1.5s at 0x1", "took 12s at 0x2").size(), 2U);
}

}  // namespace
}  // namespace assay
