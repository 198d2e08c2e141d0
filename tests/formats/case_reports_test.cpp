#include <fmt/format.h>

#include "cases/framework.hpp"
#include "formats/atf/judging.hpp"
#include "formats/atf/metadata.hpp"
#include "formats/catch2/specs.hpp"
#include "formats/registry.hpp"
#include "support.hpp"

namespace assay {
namespace {

// A report in which these cases pass or fail.
std::string report_by(std::string_view framework, const std::vector<bool>& passes) {
  std::string cases;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const bool passed = passes[i];
    if (framework == "gtest") {
      cases += fmt::format(
          R"(<testcase name="c{}" status="run" result="completed" timestamp="2030">{}</testcase>)",
          i, passed ? "" : "<failure>a.cc:1\nno</failure>");
    } else {
      cases += fmt::format(R"(<TestCase name="S.c{}"><{}="{}"/></TestCase>)", i,
                           framework == "catch2"
                               ? "OverallResult success"
                               : "OverallResultsAsserts failures=\"1\" test_case_success",
                           passed);
    }
  }
  if (framework == "gtest")
    return fmt::format(R"(<testsuites><testsuite name="S">{}</testsuite></testsuites>)", cases);
  if (framework == "catch2")
    return fmt::format("<Catch2TestRun>{}<OverallResults/></Catch2TestRun>", cases);
  return fmt::format("<doctest><TestSuite>{}</TestSuite><OverallResultsTestCases/></doctest>",
                     cases);
}

RC_GTEST_PROP(CaseReport, ThatIsCutAnywhereIsIncompleteAndPassesNoFailedCase,
              (const std::vector<bool>& passes)) {
  for (const Framework* framework : all_frameworks()) {
    const std::string whole = report_by(framework->name(), passes);
    const CaseReport read = framework->read_report(whole, "");
    RC_ASSERT(read.complete && read.records.size() == passes.size());
    const CaseReport cut = framework->read_report(
        whole.substr(0, *rc::gen::inRange<std::size_t>(0, whole.size() - 1)), "");
    RC_ASSERT_FALSE(cut.complete);
    for (std::size_t i = 0; i < passes.size(); ++i) {
      RC_ASSERT((read.records[i].end == CaseRecord::End::passed) == passes[i]);
      if (i < cut.records.size() && !passes[i])
        RC_ASSERT(cut.records[i].end != CaseRecord::End::passed);
    }
  }
}

RC_GTEST_PROP(Catch2Spec, ForANameReadsBackAsThatName, ()) {
  const std::string name = "a" + text_from({"a", " ", ",", "[", "]", "\"", "~", "\\\\", "*"}) + "z";
  const std::string spec = catch2::spec_for(name);
  RC_ASSERT(catch2::name_in(spec.substr(1, spec.size() - 2)) == std::optional(name));
}

TEST(DoctestReport, OfAnOlderReleaseIsJudgedByItsCounts) {
  using End = CaseRecord::End;
  const auto end_of = [](std::string_view marks, std::string_view counts) {
    const std::string_view failure =
        counts.starts_with("\"0") ? "" : "<Message><Text>no</Text></Message>";
    return format_named("doctest")
        .as_framework()
        ->read_report(fmt::format("<TestCase {}>{}<OverallResultsAsserts failures={}/></TestCase>",
                                  marks, failure, counts),
                      "")
        .records.at(0)
        .end;
  };
  EXPECT_EQ(end_of("", R"("0")"), End::passed);
  EXPECT_EQ(end_of("", R"("1")"), End::failed);
  EXPECT_EQ(end_of(R"(should_fail="true")", R"("0")"), End::passed_unexpectedly);
  EXPECT_EQ(end_of(R"(may_fail="true")", R"("1")"), End::failed_as_expected);
  EXPECT_EQ(end_of("", R"("1" expected_failures="2")"), End::failed);
}

TEST(Catch2Spec, IsToldFromTheValuesOfOptions) {
  Texts arguments{"-s", "[fast]", "--data", "folder", "--rng-seed=4", "name", "-f", "list"};
  EXPECT_THAT(catch2::take_specs(arguments), ElementsAre("[fast]", "name", "-f", "list"));
  EXPECT_THAT(arguments, ElementsAre("-s", "--data", "folder", "--rng-seed=4"));
}

RC_GTEST_PROP(AtfResult, PassesOnlyIfTheFileAndTheExitCodeBothSaySo, ()) {
  const std::string result = *rc::gen::resize(
      3, rc::gen::exec([] { return text_from({"passed", "\n", "failed", ": x", " "}); }));
  const int code = *rc::gen::inRange(0, 2);
  const Status status = atf::verdict_on_result(result, {.code = code}, std::nullopt).outcome.status;
  RC_ASSERT((status == Status::pass) == (result == "passed\n" && code == 0));
}

TEST(AtfList, RefusesAPropertyThatCouldChangeAVerdict) {
  const std::string head = "Content-Type: application/X-atf-tp; version=\"1\"\n\nident: a\n";
  EXPECT_EQ(atf::read_case_list(head + "X-own: 1\nis.exclusive: true\n").at(0).properties,
            (NamedTexts{{"is_exclusive", "true"}}));
  EXPECT_EQ(error_from([&] { atf::read_case_list(head + "require.luck: 1\n"); }),
            R"(in the case a, the property "require.luck" is unknown)");
  EXPECT_EQ(atf::bytes_in("1.5k"), 1536);
}

}  // namespace
}  // namespace assay
