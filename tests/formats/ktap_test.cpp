#include <fmt/format.h>

#include "ktap/reader.hpp"
#include "support.hpp"

namespace assay::ktap {
namespace {

KtapFindings read_log(std::string_view text, std::size_t piece = SIZE_MAX) {
  KtapReader reader(Rules::ktap);
  for (; !text.empty(); text.remove_prefix(std::min(piece, text.size())))
    reader.feed(text.substr(0, piece));
  return reader.finish();
}

bool is_sound(const KtapFindings& findings) {
  return findings.has_version && !findings.is_unfinished && !findings.totals.broken &&
         findings.panic.empty();
}

// A stream whose parents all say `ok`, and what it holds.
struct RandomStream {
  std::vector<std::string> lines;
  std::uint64_t cases = 0;
  std::vector<std::string> failed;

  explicit RandomStream(std::string_view step) { add_test(step, "", "", 0); }

  void add_test(std::string_view step, const std::string& indent, const std::string& path,
                int depth) {
    const int count = *rc::gen::inRange(1, 4);
    lines.push_back(indent + "KTAP version 1");
    lines.push_back(fmt::format("{}1..{}", indent, count));
    for (int number = 1; number <= count; ++number) {
      const std::string name = fmt::format("t{}_{}", depth, number);
      const bool is_parent = depth < 3 && *rc::gen::inRange(0, 3) == 0;
      const bool fails = !is_parent && *rc::gen::inRange(0, 6) == 0;
      if (is_parent) add_test(step, indent + std::string(step), path + name + ".", depth + 1);
      if (!is_parent) ++cases;
      if (fails) failed.push_back(path + name);
      lines.push_back(fmt::format("{}{}ok {} {}", indent, fails ? "not " : "", number, name));
    }
  }

  std::string text(std::string_view prefix, bool with_noise) const {
    std::string all;
    for (const std::string& line : lines) {
      if (with_noise && *rc::gen::inRange(0, 4) == 0) {
        all +=
            fmt::format("{}{}\n", prefix,
                        *rc::gen::element("ok to proceed", "not ok: link down", "1..3 ports found",
                                          "", "  WARNING: CPU: 0 PID: 1", "# a note"));
      }
      all += fmt::format("{}{}\n", prefix, line);
    }
    return all;
  }
};

std::string_view any_step() { return *rc::gen::element("  ", "    ", "\t", ""); }

RC_GTEST_PROP(Ktap, FindsEachFailedCaseWhateverThePrefixAndIndentation, ()) {
  const RandomStream stream(any_step());
  const std::string_view prefix =
      *rc::gen::element("", "[    1.250000] ", "<6>[12345.000001][  T12] ",
                        "Dec  9 17:00:00 box kernel: ", "6,812,1250000,-;");
  const KtapFindings findings = read_log(stream.text(prefix, true), *rc::gen::inRange(1, 200));
  std::vector<std::string> paths;
  paths.reserve(findings.totals.failed.size());
  for (const FailedCase& each : findings.totals.failed) paths.push_back(each.path);
  RC_ASSERT(is_sound(findings));
  RC_ASSERT(findings.totals.checks.total == stream.cases);
  RC_ASSERT(paths == stream.failed);
}

RC_GTEST_PROP(Ktap, ALogThatIsCutBeforeItsLastResultIsNeverSound, ()) {
  const RandomStream stream(any_step());
  const std::string text = stream.text("[ 1.0] ", false);
  const std::size_t last_line_start = text.rfind('\n', text.size() - 2) + 1;
  const KtapFindings findings =
      read_log(text.substr(0, *rc::gen::inRange<std::size_t>(0, last_line_start + 10)));
  RC_ASSERT(!is_sound(findings) || findings.totals.checks.total == 0);
}

RC_GTEST_PROP(Ktap, ALostResultIsNoticed, ()) {
  RandomStream stream(any_step());
  const auto from =
      stream.lines.begin() + *rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(stream.lines));
  stream.lines.erase(std::find_if(from, stream.lines.end(),
                                  [](const std::string& line) { return contains(line, "ok "); }));
  RC_ASSERT(!is_sound(read_log(stream.text("", false))));
}

TEST(Ktap, RefusesNestingPastTheLimit) {
  std::string text;
  for (std::size_t depth = 0; depth < 2 * deepest_case; ++depth)
    text += fmt::format("{:{}}KTAP version 1\n{:{}}1..1\n", "", depth, "", depth);
  EXPECT_TRUE(read_log(text).totals.broken);
}

TEST(Ktap, OnlyCapitalsExcuseAFailure) {
  using enum KtapLine::Mark;
  EXPECT_EQ(classify_line("not ok 1 a # SKIP no disk").mark, skip);
  EXPECT_EQ(classify_line("ok 1 a # skip no disk").mark, skip);
  EXPECT_EQ(classify_line("not ok 1 a # skipped the checksum").mark, none);
  EXPECT_EQ(classify_line("not ok 1 a # TODOS are left").mark, none);
  EXPECT_EQ(classify_line("ok 1 try #3 # XFAIL").text, "try #3");
}

}  // namespace
}  // namespace assay::ktap
