#include "suite/project.hpp"

#include "support.hpp"

namespace assay {
namespace {

// The setting stands on line 4.
std::string suite_error(const std::string& setting) {
  return error_from([&] {
    parse_project("[[suite]]\nname = 's'\ntests = ['*']\n" + setting + "\n", "assay.toml", "/p");
  });
}

TEST(Project, BlamesTheLineOfEachBadSetting) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"timout = 1", R"(unknown key "timout"; the nearest known key is "timeout")"},
      {"timeout = '30s'", R"("timeout" must be a number of seconds, not "30s")"},
      {"timeout = -1", "number of seconds"},
      {"timeout = nan", "number of seconds"},
      {"serial = 'yes'", "true or false"},
      {"format = 'junit'", "use one of tap, golden"},
      {"command = []", "is empty"},
      {"command = ['x', 1]", "must be a string"},
      {"command = 'x {tset}'", "unknown placeholder {tset}"},
      {"reference = '{tmp}/x'", "scratch folder"},
      {"env = { A = true }", "false to unset"},
      {"scrub = [{ pattern = '(', with = '' }]", "bad pattern"},
      {"scrub = [{ pattern = 'a' }]", "needs both"},
      {"scrub = [{ patern = 'a', with = '' }]", R"(nearest known key is "pattern")"},
      {"line-ends = 'dos'", R"("any" or "exact")"},
      {"variants = ['../x']", "cannot be a variant"},
      {"variant.ref.timeout = 1", "another meaning"},
      {"variant.wine.tests = []", "unknown key"},
      {"exclude = ['{a']", "never closed"},
      {"override = [{ timeout = 1 }]", R"(needs "tests")"},
      {"tolerance = -1", "from 0 up"},
      {"tolerance = { absolute = 1 }", "unknown key"},
      {"exit = 256", "from 0 to 255"},
      {"exit = 'some'", R"(or "any")"},
      {"exit-line = 'EXIT {cod}'", "holds {code}"},
      {"whitespace = 'all'", R"("exact" or "amount")"},
      {"outputs = { stdout = [] }", "names no reference"},
      {"outputs = { out.wav = 'x' }", "needs quotes"},
      {"outputs = { '{stme}.o' = 'x' }", "unknown placeholder"},
      {"usb-ids = ['0x403']", "VENDOR:PRODUCT"},
      {"override = [{ tests = '*', setup = 'x' }]", "belongs to a whole [[suite]]"},
      {"timeout = ", "expected value"},
  };
  for (const auto& [setting, cause] : cases) {
    EXPECT_THAT(suite_error(setting),
                testing::AllOf(StartsWith("assay.toml:4:"), HasSubstr(cause)));
  }
}

TEST(Project, RefusesTwoSuitesOfOneName) {
  EXPECT_THAT(suite_error("[[suite]]\nname = 's'"), HasSubstr("already a suite"));
}

TEST(Project, SaysWhereAMisplacedSettingBelongs) {
  EXPECT_THAT(error_from([] { parse_project("timeout = 1", "assay.toml", "/p"); }),
              HasSubstr("belongs under a [[suite]] line"));
}

TEST(PathPattern, CoversWhatIsBelowAFolderThatItNames) {
  EXPECT_TRUE(PathPattern("cases/wip*", "/p").covers("/p/cases/wip-1/a.c"));
  EXPECT_TRUE(PathPattern("./cases/", "/p").covers("/p/cases/a.c"));
  EXPECT_FALSE(PathPattern("cases", "/p").covers("/p/cases2/a.c"));
  EXPECT_TRUE(PathPattern("*.c", "/p[1]").covers("/p[1]/a.c"));
}

}  // namespace
}  // namespace assay
