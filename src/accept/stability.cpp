#include "accept/stability.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accept/scrub_hint.hpp"
#include "formats/acceptance.hpp"
#include "formats/registry.hpp"
#include "match/matcher.hpp"
#include "match/record.hpp"
#include "report/result_view.hpp"

namespace assay {
namespace {

std::string scrub_advice(const Difference& difference) {
  if (std::holds_alternative<AudioDifference>(difference))
    return "make the test give the same samples each time, or set a tolerance";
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

// Regex lines that stay may allow for what changes, so they are what the second run must match.
Content first_output(const Recording& recording, const Expectation& expectation) {
  if (!expectation.rules.regex) return output_of(recording);
  const auto old = Content::if_present(candidates_of(expectation).front().reference);
  std::string patterns;
  write_reference(output_of(recording), old ? &*old : nullptr, expectation.rules,
                  appending_to(patterns));
  return Content(std::move(patterns));
}

}  // namespace

std::string instability(const Result& first, const Verdict& second, Page& page) {
  const std::vector<Recording>& recordings = first.verdict.recordings;
  const auto matched = [](const Recording& recording) { return recording.output.empty(); };
  if (!can_accept(second) ||
      !std::ranges::equal(recordings, second.recordings, {}, matched, matched)) {
    const Outcome& outcome = second.outcome;
    return fmt::format("a second run ended differently, as {}{}{}", name_of(outcome.status),
                       outcome.message.empty() ? "" : ": ", outcome.message);
  }
  for (std::size_t i = 0; i < recordings.size(); ++i) {
    if (matched(recordings[i])) continue;
    const Expectation expectation =
        format_named(first.test.format).expectation(first.test, recordings[i].name);
    const Content before = first_output(recordings[i], expectation);
    const Content after = output_of(second.recordings[i]);
    const Sides sides{before, after, "first run", "second run"};
    const Comparison comparison = compare(sides, expectation.rules);
    if (comparison.matches) continue;
    Verdict shown = verdict_of(Status::flaky, "a second run printed something else");
    shown.outcome.seconds = second.outcome.seconds;
    shown.differences = explain(sides, comparison, expectation.rules).differences;
    if (!shown.differences.empty()) shown.notes.push_back(scrub_advice(shown.differences.front()));
    draw_result(page, first.test, shown, false);
    return "its output changes from run to run";
  }
  return {};
}

}  // namespace assay
