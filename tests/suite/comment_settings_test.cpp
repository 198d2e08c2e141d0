#include "suite/comment_settings.hpp"

#include <fmt/format.h>

#include "settings/core_keys.hpp"
#include "support.hpp"

namespace assay {
namespace {

TEST(CommentSettings, AreReadInTheUsualKindsOfComment) {
  for (const char* line :
       {"# assay: timeout = 5", "// Assay: timeout=5\r", "/* assay: timeout = 5 */",
        " * assay: timeout = 5", "-- assay: timeout = 5", "REM assay: timeout = 5",
        "<!-- assay: timeout = 5 -->"}) {
    Settings settings;
    for (const Setting& setting : parse_comment_settings(fmt::format("first\n{}\n", line), "t"))
      lay(setting, settings);
    EXPECT_EQ(core_keys.timeout.of(settings), 5) << line;
    EXPECT_EQ(settings.origins["timeout"].place, "t:2");
  }
}

TEST(CommentSettings, AreNotTakenFromProseOrCode) {
  EXPECT_THAT(parse_comment_settings(
                  "# assay: a test runner\nputs(\"assay: exit = 3\");\nassay: exit = 3\n", "t"),
              IsEmpty());
}

TEST(CommentSettings, BlameTheirOwnLineAndColumn) {
  const auto problem = [](const std::string& setting) {
    return error_from([&] { parse_comment_settings("\n\n# assay: " + setting, "t"); });
  };
  EXPECT_THAT(problem("timout = 5"), StartsWith(R"(t:3:10: unknown key "timout")"));
  EXPECT_THAT(problem("timeout 5"), StartsWith("t:3:"));
  EXPECT_THAT(problem("setup = 'x'"), HasSubstr("belongs to a whole [[suite]]"));
}

RC_GTEST_PROP(CommentSettings, GiveALayerOrAnErrorWithAPlace, ()) {
  const std::string text =
      text_from({"# assay: ", "exit", " = ", "3", "[", "\"", "\n", "\r\n", "*/", "\xFF"});
  const std::string problem = error_from([&] { parse_comment_settings(text, "t"); });
  RC_ASSERT(problem.empty() || problem.starts_with("t:"));
}

}  // namespace
}  // namespace assay
