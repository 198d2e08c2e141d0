#include "flaky/suspects.hpp"

#include <algorithm>

namespace assay {
namespace {

std::vector<AttemptSpan> spans_of(const Outcome& outcome) {
  if (!outcome.particulars->attempts.empty()) return outcome.particulars->attempts;
  return {{outcome.status, outcome.started, outcome.seconds}};
}

bool is_failed_attempt(const AttemptSpan& span) {
  return span.status == Status::fail || span.status == Status::ignored;
}

Neighbours neighbours_in(const RunResults& run, const std::string& own,
                         const AttemptSpan& failure) {
  std::multimap<double, const Test*> before;
  std::multimap<double, const Test*> beside;
  bool is_listed_later = false;
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    const bool is_own = label(run.tests[i]) == own;
    is_listed_later = is_listed_later || is_own;
    if (is_own || run.outcomes[i].status == Status::not_run) continue;
    const std::vector<AttemptSpan> spans = spans_of(run.outcomes[i]);
    const auto overlapping = std::ranges::find_if(spans, [&](const AttemptSpan& span) {
      return span.started < failure.started + failure.seconds &&
             failure.started < span.started + span.seconds;
    });
    if (overlapping != spans.end()) beside.emplace(overlapping->started, &run.tests[i]);
    // A case may take no time at all. One that was still running may have done its harm already.
    const double start = spans.front().started;
    if (start < failure.started || (start == failure.started && !is_listed_later) ||
        overlapping != spans.end())
      before.emplace(start, &run.tests[i]);
  }
  Neighbours neighbours{.run = run.info.number, .starts = {{own, failure.started}}};
  for (const auto& [start, test] : before) neighbours.before.push_back(*test);
  for (const auto& [start, test] : beside) {
    neighbours.beside.push_back(*test);
    neighbours.starts[label(*test)] = start;
  }
  return neighbours;
}

}  // namespace

std::optional<Neighbours> neighbours_at_failure(History& history, const Test& test,
                                                std::size_t runs) {
  for (const PastResult& result : history.results_of(test, runs)) {
    const std::vector<AttemptSpan> spans = spans_of(result.outcome);
    const auto failure = std::ranges::find_if(spans, is_failed_attempt);
    if (failure == spans.end()) continue;
    Neighbours neighbours = neighbours_in(history.load(result.run), label(test), *failure);
    if (!neighbours.before.empty()) return neighbours;
  }
  return std::nullopt;
}

}  // namespace assay
