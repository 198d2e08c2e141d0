#include "diagnosis/kernel_reports.hpp"

#include <fmt/format.h>

#include "ktap/kunit.hpp"
#include "support.hpp"

namespace assay {
namespace {

Texts headlines_in(const KernelNews& news, const Texts& patterns = {}) {
  Texts lines;
  for (const KernelReport& report : unexcused(kernel_reports_in(news), patterns))
    lines.push_back(report.headline);
  return lines;
}

constexpr std::uint64_t taint_of_warning = 512;
constexpr const char* ring_warning =
    "------------[ cut here ]------------\nring: full\n"
    "[   1.5][  T7] WARNING: CPU: 1 PID: 7 at ring.c:9 push+0x1/0x20 [ring]\n"
    "Modules linked in: other\nRIP: 0010:push+0x1/0x20\nCall Trace:\n ? guess+0x1/0x2\n "
    "caller+0x1/0x2\n"
    "---[ end trace 0 ]---\n";

TEST(KernelReports, AWarningHasItsWordsAndItsTrace) {
  const std::vector<KernelReport> reports = kernel_reports_in({ring_warning, taint_of_warning});
  ASSERT_EQ(reports.size(), 1);
  EXPECT_EQ(reports[0].headline, "WARNING: at ring.c:9 push [ring]");
  EXPECT_EQ(reports[0].trace,
            (Texts{"ring: full", "RIP: 0010:push+0x1/0x20", "Call Trace:", " caller+0x1/0x2"}));
}

TEST(KernelReports, APatternExcusesOnlyTheReportWhoseTitleItMatches) {
  EXPECT_EQ(headlines_in({ring_warning, taint_of_warning}, {"ring: full"}), Texts());
  EXPECT_EQ(headlines_in({ring_warning}, {"other", "caller"}).size(), 1);
  EXPECT_EQ(headlines_in({std::string(ring_warning) + "BUG: KASAN: x\n"}, {"ring"}),
            Texts{"BUG: KASAN: x"});
}

TEST(KernelReports, AnOopsIsOneReport) {
  EXPECT_EQ(headlines_in({"BUG: kernel NULL pointer dereference, address: 0000000000000000\nOops: "
                          "0002 [#1] SMP\nRIP: 0010:f\n"}),
            Texts{"BUG: kernel NULL pointer dereference"});
}

TEST(KernelReports, ATaintCountsUnlessItOnlyTellsOfATest) {
  EXPECT_EQ(headlines_in({"", taint_of_warning | (1U << 18U)}),
            Texts{"tainted: W (the kernel warned)"});
}

RC_GTEST_PROP(KernelReports, EachFaultIsFoundAmongHarmlessLines, ()) {
  const Texts faults{"watchdog: BUG: soft lockup - CPU#0 stuck for 22s! [sh:7]",
                     "UBSAN: shift-out-of-bounds in a.c:1:2",
                     "general protection fault, maybe for address 0xdead0000: 0000 [#1]",
                     "INFO: task sh:7 blocked for more than 120 seconds.",
                     "rcu: INFO: rcu_preempt self-detected stall on CPU",
                     "WARNING: possible circular locking dependency detected",
                     "Internal error: Oops: 96000004 [#1] SMP",
                     "BUG kmalloc-64 (Not tainted): Poison overwritten",
                     std::string(lost_messages)};
  const Texts harmless{"a[7]: segfault at 0 ip 1 sp 2 error 4",
                       "traps: a[7] general protection fault ip:1 sp:2 error:0",
                       "Spectre V2 : WARNING: Unprivileged eBPF is enabled",
                       "scsi_debug: DEBUG: on", "hrtimer: interrupt took 9 ns"};
  std::string log;
  std::size_t count = 0;
  for (const bool is_fault : *rc::gen::arbitrary<std::vector<bool>>()) {
    log += fmt::format("{}{}\n", *rc::gen::element<std::string>("", "[    1.000000] ", "<4>[1.0] "),
                       *rc::gen::elementOf(is_fault ? faults : harmless));
    count += is_fault ? 1 : 0;
  }
  RC_ASSERT(headlines_in({log}).size() == count);
}

using SuiteStatuses = std::vector<std::pair<std::string, Status>>;

SuiteStatuses suites_in(std::string_view log) {
  SuiteStatuses statuses;
  for (const ktap::KunitSuite& suite : ktap::split_into_suites(log).suites)
    statuses.emplace_back(suite.name, ktap::verdict_on_suite(suite.log).outcome.status);
  return statuses;
}

RC_GTEST_PROP(Kunit, EachSuiteIsJudgedByItsOwnCases, ()) {
  const auto results = *rc::gen::nonEmpty<std::vector<bool>>();
  const bool is_new_form = *rc::gen::arbitrary<bool>();
  std::string log = fmt::format("boot\n{}\n1..{}\n",
                                is_new_form ? "KTAP version 1" : "TAP version 14", results.size());
  SuiteStatuses expected;
  for (const bool passes : results) {
    const std::string name = fmt::format("s{}", expected.size());
    expected.emplace_back(name, passes ? Status::pass : Status::fail);
    log += fmt::format("{0}    # Subtest: {1}\n    1..1\nnoise\n    {2}ok 1 {3}a\nok {4} {3}{1}\n",
                       is_new_form ? "    KTAP version 1\n" : "", name, passes ? "" : "not ",
                       is_new_form ? "" : "- ", expected.size());
  }
  RC_ASSERT(suites_in(log) == expected);
}

TEST(Kunit, ASuiteThatIsCutShortOrMissingFails) {
  EXPECT_EQ(suites_in("KTAP version 1\n1..2\n    # Subtest: a\n    1..2\n    ok 1 x\n"),
            (SuiteStatuses{{"a", Status::fail}, {"(missing)", Status::fail}}));
  EXPECT_EQ(suites_in("ok 1 is no KUnit\n"), SuiteStatuses());
}

}  // namespace
}  // namespace assay
