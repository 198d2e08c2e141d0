#include <fmt/format.h>

#include <numeric>
#include <set>

#include "cases/report_owners.hpp"
#include "diagnosis/frames.hpp"
#include "diagnosis/sanitizer_scan.hpp"
#include "diagnosis/traits.hpp"
#include "support.hpp"

namespace assay {
namespace {

SanitizerReports scanned(std::string_view text, std::size_t piece = SIZE_MAX) {
  SanitizerScan scan;
  for (; !text.empty(); text.remove_prefix(std::min(piece, text.size())))
    scan.feed(text.substr(0, piece));
  return std::move(scan).finish();
}

Stack first_stack(std::string_view text) {
  Stack stack = scanned(text).first.at(0).stacks.at(0);
  shorten(stack, {});
  return stack;
}

RC_GTEST_PROP(SanitizerScan, CountsEachReportHoweverTheStreamArrives, ()) {
  const std::array<std::string, 4> reports{
      "a.c:1:2: runtime error: division by zero\n",
      "==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n    #0 0x1 in f /a.c:3\n",
      "WARNING: ThreadSanitizer: data race (pid=7)\n  Write of size 4:\n    #0 f a.c:3 (p+0x1)\n",
      "==7== Invalid read of size 1\n==7==    at 0x1: f (a.c:3)\n==7== \n"};
  std::string text;
  const std::size_t count = number_below(5);
  for (std::size_t i = 0; i < count; ++i)
    text += text_from({"ok 1\n", "...", "\n", std::string(700, 'x'), "#1 ", "Sanitizer\n"}) +
            reports.at(number_below(4));
  RC_ASSERT(scanned(text, 1 + number_below(3000)).count == count);
  RC_ASSERT(scanned(text, 1).count == count);
}

TEST(SanitizerScan, TheFirstOwnFrameFollowsThoseOfTheRuntime) {
  EXPECT_EQ(place_of(first_stack(
                "\x1b[1m==1==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6\x1b[0m\n"
                "    #0 0x7f in __interceptor_memcpy ../src/libsanitizer/x.inc:8\n"
                "    #1 0x55 in ns::Box<int>::put(char const*, int) /my dir/box.cpp:12:7\n")),
            " in ns::Box::put at box.cpp:12");
  EXPECT_EQ(
      place_of(first_stack(
          "==1==ERROR: LeakSanitizer: detected memory leaks\n"
          "    #0 0x7f in malloc (/p+0x1) (BuildId: 12)\n    #1 0x55  (/opt/libz.so+0x2f)\n")),
      " in libz.so");
}

TEST(Frames, AFunctionsNameIsShortened) {
  EXPECT_EQ(
      short_function("int a::(anonymous namespace)::f<std::pair<int, int> >(int (*)(int)) const"),
      "a::f");
  EXPECT_EQ(short_function("Map<int>::operator<(Map<int> const&)"), "Map::operator<");
  EXPECT_EQ(short_function("operator new(unsigned long)"), "operator new");
  EXPECT_EQ(short_function("parse.isra.0"), "parse");
}

TEST(Frames, ForeignRunsAndRecursionAreFolded) {
  const Frame libc{.function = "in", .module = "/lib/libc.so.6"};
  const Frame again{.function = "walk", .file = "a.c", .line = 2};
  Stack stack{
      .frames = {
          libc, libc, {.function = "abort", .module = libc.module}, again, again, again, libc}};
  shorten(stack, {});
  ASSERT_EQ(stack.frames.size(), 2U);
  EXPECT_EQ(fmt::format("{} {}", stack.frames[0].function, stack.frames[0].folded), "abort 2");
  EXPECT_EQ(fmt::format("{} {}", stack.frames[1].function, stack.frames[1].folded), "walk 2");
}

// Users have these in their baselines.
TEST(Traits, LeaveOutWhatChangesFromRunToRun) {
  EXPECT_EQ(steady_text("/p/src/a.c:3: 0x7ffd12345678 != 0x10", "/p"), "a.c:3: 0x != 0x10");
  EXPECT_EQ(steady_text("timeout after 2.5s", "/p"), "timeout");
  EXPECT_EQ(steady_text("not ok 2 - x # time=3ms", "/p"), "not ok 2 - x");
  EXPECT_EQ(steady_text("cannot read /tmp/assay-Ab12Cd/work", "/p"),
            "cannot read /tmp/assay-/work");
  EXPECT_NE(steady_text(std::string(300, 'x') + "1", "/p"),
            steady_text(std::string(300, 'x') + "2", "/p"));
}

RC_GTEST_PROP(ReportOwners, FindsExactlyTheCasesThatCauseAReport, ()) {
  ReportOwners::Group all(1 + number_below(40));
  std::iota(all.begin(), all.end(), 0);
  const auto guilty =
      *rc::gen::container<std::vector<std::size_t>>(rc::gen::inRange<std::size_t>(0, all.size()));
  const auto run = [&](const ReportOwners::Group& group) {
    return scanned(
        std::ranges::find_first_of(group, guilty) != group.end() ? "a.c:1: runtime error: x" : "");
  };
  ReportOwners owners;
  owners.note(all, run(all), all);
  std::set<std::size_t> found;
  for (const auto& [index, owned] : std::move(owners).find(run)) found.insert(index);
  RC_ASSERT(found == std::set(guilty.begin(), guilty.end()));
}

}  // namespace
}  // namespace assay
