#include "accept/edit.hpp"

#include "formats/judge.hpp"
#include "formats/registry.hpp"
#include "support.hpp"

namespace assay {
namespace {

class Planning : public testing::Test {
 protected:
  // As after a run of the golden test a.test that printed this.
  Result result_of(std::string_view printed, const std::string& variant = "") const {
    const assay::Test test{TestId("a.test"), files_ / "a.test", "golden", variant,
                           std::make_shared<Settings>(settings_)};
    const Pinned references(format_named("golden").expectation(test, "output"));
    const std::string path = files_.write("output", printed);
    return {test, judge(test, references, {Content::of_file(path), path}).verdict};
  }

  // By file name, what each would hold.
  static std::map<std::string, std::string> edits_of(const Plan& plan) {
    std::map<std::string, std::string> edits;
    for (const FileEdit& edit : plan.edits)
      edits.emplace(file_name(edit.place),
                    edit.content ? edit.content->read(0, mebibyte) : "(removed)");
    return edits;
  }

  Sandbox files_;
  Settings settings_{.root = files_.root()};
};

using testing::Pair;
constexpr std::string_view old_to_bug = "--- a\n+++ a\n@@ -1 +1 @@\n-old\n+bug\n";

TEST_F(Planning, ScrubsKeepsTheLineEndsDropsTheKnownBugAndWritesNothing) {
  core_keys.scrub.set(settings_, {{"\\d+", "N"}});
  files_.write("a.test.ref", "old\r\n");
  files_.write("a.test.ref.diff", old_to_bug);
  EXPECT_THAT(edits_of(plan_edits(result_of("at 12\n"), AcceptAs::reference)),
              ElementsAre(Pair("a.test.ref", "at N\r\n"), Pair("a.test.ref.diff", "(removed)")));
  EXPECT_EQ(files_.read("a.test.ref"), "old\r\n");
}

TEST_F(Planning, RecordsAKnownBugAndLeavesTheReference) {
  files_.write("a.test.ref", "old\n");
  const Plan plan = plan_edits(result_of("bug\n"), AcceptAs::known_bug);
  EXPECT_EQ(plan.status, Status::known_bug);
  EXPECT_THAT(edits_of(plan),
              ElementsAre(Pair("a.test.ref.diff", testing::EndsWith("-old\n+bug\n"))));
}

TEST_F(Planning, TouchesOnlyAVariantsOwnFiles) {
  files_.write("a.test.ref", "old\n");
  files_.write("a.test.ref.diff", old_to_bug);
  EXPECT_THAT(edits_of(plan_edits(result_of("old\n", "port"), AcceptAs::reference)),
              ElementsAre(Pair("a.test.port.diff", "")));
  EXPECT_THAT(edits_of(plan_edits(result_of("new\n", "port"), AcceptAs::reference)),
              ElementsAre(Pair("a.test.port", "new\n")));
}

TEST_F(Planning, HasNothingToDoOnceTheOutputIsAccepted) {
  const Result result = result_of("new\n");
  files_.write("a.test.ref", "new\n");
  EXPECT_THAT(plan_edits(result, AcceptAs::reference).edits, IsEmpty());
}

TEST_F(Planning, RefusesOnceAFileHasChangedSinceTheRun) {
  for (const char* name : {"a.test.ref", "output"}) {
    files_.write("a.test.ref", "old\n");
    const Result result = result_of("new\n");
    files_.write(name, "own\n");
    EXPECT_THAT(error_from([&] { plan_edits(result, AcceptAs::reference); }),
                HasSubstr("has changed since the run"));
  }
}

TEST_F(Planning, RefusesATestThatAlsoFailedOtherwise) {
  Result result = result_of("new\n");
  add_verdict(result.verdict, failure(Cause::signal, "killed"));
  EXPECT_THAT(error_from([&] { plan_edits(result, AcceptAs::reference); }), HasSubstr("killed"));
}

}  // namespace
}  // namespace assay
