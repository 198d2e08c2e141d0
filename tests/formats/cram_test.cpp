#include <fmt/format.h>

#include "formats/cram/output_line.hpp"
#include "formats/cram/recognition.hpp"
#include "formats/cram/rewrite.hpp"
#include "support.hpp"

namespace assay::cram {
namespace {

// As if each command had printed its text, and exited with 0.
std::string rewritten(const std::string& text, const std::vector<std::string>& printed) {
  std::string output;
  for (std::size_t i = 0; i <= printed.size(); ++i)
    output += fmt::format("SALT {} 0\n{}", i, i < printed.size() ? printed[i] : "");
  return rewrite(parse_cram_file(text, 2, "a.t"), output, "SALT", {}).text;
}

std::vector<std::string_view> fixed_lines(const CramFile& file) {
  std::vector<std::string_view> lines;
  for (const CramLine& line : file.lines) {
    if (line.role != CramLine::Role::output) lines.push_back(line.text);
  }
  return lines;
}

TEST(CramRewrite, KeepsPatternsThatMatchAfterLinesHaveMoved) {
  EXPECT_EQ(
      rewritten("  $ a\n  x\n  \\d+ (re)\n  y\n  b* (glob)\n  z\n", {"1\nnew\nnew\nbc\nlast\n"}),
      "  $ a\n  \\d+ (re)\n  new\n  new\n  b* (glob)\n  last\n");
}

TEST(CramRewrite, KeepsPatternsInALongOutputThatChangedAtBothEnds) {
  std::string text = "  $ a\n  old\n";
  std::string printed = "new\nnew\n";
  for (int i = 0; i < 1100; ++i) {
    text += fmt::format("  line {}\n  at * (glob)\n", i);
    printed += fmt::format("line {}\nat {}\n", i, i);
  }
  EXPECT_EQ(rewritten(text + "  old\n", {printed}), replace_all(text, "  old\n", "  new\n  new\n"));
}

RC_GTEST_PROP(CramRewrite, ChangesOnlyOutputAndThenMatches, ()) {
  const std::string end = number_below(2) == 0 ? "\n" : "\r\n";
  std::string text = "  $ first" + end;
  std::vector<std::string> printed(1);
  for (std::size_t i = number_below(8); i > 0; --i) {
    const std::string line = *rc::gen::element<std::string>(
        "  $ a", "prose", "", "  a", "  * (glob)", "  [ (re)", "  \\x61 (esc)");
    if (line == "  $ a") printed.emplace_back();
    text += line + end;
  }
  for (std::string& each : printed)
    each = text_from(
        {"a", "\n", "\n", "\r", "$ ", "> ", " (re)", " (esc)", "\\", "x01", "\xFF", {'\0'}});
  const std::string once = rewritten(text, printed);
  RC_ASSERT(fixed_lines(parse_cram_file(once, 2, "")) == fixed_lines(parse_cram_file(text, 2, "")));
  RC_ASSERT(rewritten(once, printed) == once);
  RC_ASSERT(likeness_of(once).is_transcript());
}

RC_GTEST_PROP(CramLine, MatchesNoOtherPlainText, ()) {
  const std::vector<std::string> pieces{"a", "*", ".", "\\", "\t", "$ ", " (re)", " (glob)"};
  const std::string one = text_from(pieces);
  const std::string other = text_from(pieces);
  const std::string line = safe_form(written_form(one, true));
  RC_ASSERT(ExpectedLine(line, 2).matches(written_form(one, true)));
  RC_ASSERT(ExpectedLine(line, 2).matches(written_form(other, true)) == (one == other));
}

}  // namespace
}  // namespace assay::cram
