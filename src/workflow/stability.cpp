#include "workflow/stability.hpp"

#include <algorithm>

#include "match/explain.hpp"
#include "report/result_view.hpp"
#include "workflow/scrub_hint.hpp"

namespace assay {
namespace {

std::string scrub_advice(const Difference& difference) {
  std::vector<ScrubRule> rules;
  if (const auto* text = std::get_if<TextDifference>(&difference)) {
    for (const DiffRow& row : text->rows) {
      if (!row.changed || row.expected_line == 0 || row.actual_line == 0 || rules.size() > 8)
        continue;
      const std::vector<ScrubRule> more = suggest_scrub(row.expected, row.actual);
      rules.insert(rules.end(), more.begin(), more.end());
    }
  }
  if (rules.empty()) return "make the test print the same each time, or hide the change with scrub";
  return "to hide the change, add this to the suite in assay.toml: " + scrub_setting(rules);
}

// The reason to refuse; empty if the second run printed the same.
std::string instability(const Result& first, const Verdict& second, Page& page) {
  if (!can_accept(second)) {
    const Outcome& outcome = second.outcome;
    return fmt::format("a second run ended differently, as {}{}{}", name_of(outcome.status),
                       outcome.message.empty() ? "" : ": ", outcome.message);
  }
  const Content before = output_of(*first.verdict.recording);
  const Content after = output_of(*second.recording);
  const TextRules& rules = first.test.settings->text;
  const Comparison comparison = compare(before, after, rules);
  if (comparison.matches) return {};

  Verdict shown = verdict_of(Status::flaky, "a second run printed something else");
  shown.outcome.seconds = second.outcome.seconds;
  shown.differences.push_back(
      explain({before, after, "first run", "second run"}, comparison, rules));
  shown.notes.push_back(scrub_advice(shown.differences.front()));
  draw_result(page, first.test, shown, false);
  return "its output changes from run to run";
}

}  // namespace

void refuse_unstable(std::span<Decision> decisions, ExecutionOptions execution,
                     DispatchOptions dispatching, Page& page) {
  std::vector<Decision*> pending;
  std::vector<Test> tests;
  for (Decision& decision : decisions) {
    if (!decision.refusal.empty() || decision.plan.changes.empty()) continue;
    pending.push_back(&decision);
    tests.push_back(decision.result->test);
  }
  ++execution.attempt;
  dispatching.fail_fast = false;
  LocalExecutor executor(tests, std::move(execution));
  const auto check = [&](const Event& event) {
    const auto* finished = std::get_if<TestFinished>(&event);
    if (finished == nullptr) return;
    Decision& decision = *pending[finished->index];
    try {
      decision.refusal = instability(*decision.result, finished->verdict, page);
    } catch (const Error& error) {
      decision.refusal = error.what();
    }
  };
  dispatch(tests.size(), executor, check, dispatching);
}

}  // namespace assay
