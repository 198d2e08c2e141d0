#include "cases/progress_watch.hpp"
#include "formats/atf/judging.hpp"
#include "formats/atf/metadata.hpp"
#include "formats/catch2/catch2_report.hpp"
#include "formats/catch2/specs.hpp"
#include "formats/doctest/doctest_report.hpp"
#include "formats/gtest/gtest_report.hpp"
#include "formats/registry.hpp"
#include "targets.hpp"

namespace assay::fuzz {
namespace {

template <typename Read>
void unless_refused(const Read& read) try {
  read();
} catch (const Error&) {
  // The other readers still get their turn.
}

}  // namespace

void cases(std::string_view input) {
  const auto [report, output] = halves(input);
  const std::string xml(report);
  const ProgramCase own{.name = "S.a"};
  const std::array asked{&own};
  for (const Framework* framework : all_frameworks()) {
    for (const CaseRecord& record : framework->read_report(xml, output).records) {
      require(record.end != CaseRecord::End::passed || record.failures.empty(),
              "no case passes with a failure");
      verdict_on_record(record);
    }
    framework->read_summary(output);
    for (const CaseRecord& record : framework->failures_in(output))
      framework->without_chatter(output, record.failures);
    ProgressWatch(*framework, asked, "", "/dev/null/", false).add_output(output);
    const std::vector<std::string_view> words = split_words(output.substr(0, 100));
    Texts arguments(words.begin(), words.end());
    framework->take_case_name(arguments);
  }
  unless_refused([&] { gtest::read_list(xml); });
  unless_refused([&] { doctest::read_list(xml); });
  unless_refused([&] { catch2::read_list(xml); });
  std::vector<ListedCase> listed = catch2::read_old_lists(xml, output);
  catch2::single_out(listed, false);
}

void kyua(std::string_view input) {
  const auto [list, result] = halves(input);
  const Verdict verdict = atf::verdict_on_result(std::string(result), {}, std::nullopt);
  require(verdict.outcome.status != Status::pass || result == "passed\n", "only one result passes");
  atf::KyuaTap tap;
  tap.add(result);
  const Outcome outcome = tap.finish(0).outcome;
  require(outcome.checks.failed == 0 || outcome.status == Status::fail,
          "a failed check fails its test");
  for (const atf::AtfCase& each : atf::read_case_list(list))
    require(!each.name.empty(), "a case has a name");
}

}  // namespace assay::fuzz
