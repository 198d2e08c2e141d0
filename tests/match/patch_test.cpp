#include "match/patch.hpp"

#include "match/matcher.hpp"
#include "match/record.hpp"
#include "support.hpp"

namespace assay {
namespace {

std::string patched(std::string_view patch, std::string_view original) {
  return apply_patch(parse_patch(patch, "bug.diff"), original, "ref", {});
}

std::string patch_error(std::string_view patch) {
  return error_from([&] { patched(patch, "a\nb\nc\n"); });
}

TEST(Patch, AppliesWhereTheHunkHasMoved) {
  EXPECT_EQ(patched("@@ -1,2 +1,2 @@\n a\n-b\n+B\n", "new\na\nb\n"), "new\na\nB\n");
  EXPECT_EQ(patched("@@ -9,2 +9,2 @@\n a\n-b\n+B\n", "a\nb\n"), "a\nB\n");
}

TEST(Patch, SurvivesAnEditor) {
  EXPECT_EQ(
      patched(
          "\xEF\xBB\xBFsee the tracker\r\n--- a\r\n+++ b\r\n@@ -1,3 +1,3 @@\r\n a\r\n\r\n-b\r\n+B",
          "a\n\nb\n"),
      "a\n\nB\n");
  EXPECT_THAT(parse_patch(" \n\n", "blank").hunks, IsEmpty());
}

TEST(Patch, NamesTheLineAndTheCauseOfDamage) {
  EXPECT_THAT(patch_error("2c2\n< b\n---\n> B\n"), StartsWith("bug.diff:1: not a unified diff"));
  EXPECT_THAT(patch_error("--- a\n+++ b\n@@ -x +1 @@\n"), StartsWith("bug.diff:3: damaged hunk"));
  EXPECT_THAT(patch_error("@@ -1,3 +1,3 @@\n a\n"), StartsWith("bug.diff:1: the hunk has fewer"));
  EXPECT_THAT(patch_error("@@ -1 +1 @@\n-a\n-b\n+A\n"),
              StartsWith("bug.diff:3: the hunk has more"));
  EXPECT_THAT(patch_error("@@ -1 +1 @@\n-a\n+A\n+B\n"),
              StartsWith("bug.diff:4: this line is in no"));
  EXPECT_THAT(patch_error("@@ -1,2 +1,2 @@\n a\nb\n"), StartsWith("bug.diff:3: a line of a hunk"));
  EXPECT_THAT(patch_error("@@ -1 +1 @@\n-a\n+A\n--- x\n+++ y\n"), HasSubstr("second file"));
}

TEST(Patch, NamesTheLineThatIsStale) {
  EXPECT_EQ(patch_error("@@ -1,2 +1,2 @@\n a\n-x\n+y\n"),
            R"(bug.diff:3: does not apply to ref: its line 2 is "b\n")");
  EXPECT_THAT(patch_error("@@ -7,0 +8 @@\n+y\n"), HasSubstr("only 3 lines"));
  EXPECT_THAT(patch_error("@@ -1 +1 @@\n-a\n+A\n@@ -1 +1 @@\n-a\n+A\n"), HasSubstr("overlaps"));
}

RC_GTEST_PROP(Patch, ThatAssayWroteTurnsTheReferenceIntoTheOutput, ()) {
  const std::vector<std::string> pieces{"a\n", "b\n", "c\r\n", "1\n", "\n", "-- ", "@@", "\\"};
  const std::string reference =
      *rc::gen::element<std::string>("", "\xEF\xBB\xBF") + text_from(pieces);
  const Content output(text_from(pieces));
  const MatchRules rules{*rc::gen::arbitrary<bool>(), {{"1", "N"}}};
  RC_PRE(!compare({Content(reference), output}, rules).matches);
  std::string patch;
  write_patch(Content(reference), "ref", output, rules,
              [&](std::string_view bytes) { patch += bytes; });
  const Content result(apply_patch(parse_patch(patch, "diff"), reference, "ref", rules));
  RC_ASSERT(compare({result, output}, rules).matches);
}

RC_GTEST_PROP(Patch, IsAppliedOrBlamedWhateverItHolds, ()) {
  const std::string error =
      patch_error("@@ -1,2 +1,2 @@\n" +
                  text_from({" a\n", "-b\n", "+x\n", "\n", "\\ No\n", "@@ -3 +3 @@\n", "-c",
                             "@@ -0,0 +1 @@\n", "@@ -99999999999999999999 +1,0 @@\n"}));
  RC_ASSERT(error.empty() || error.starts_with("bug.diff:"));
}

}  // namespace
}  // namespace assay
