#include "model/history.hpp"

#include <algorithm>
#include <utility>

namespace assay {
namespace {

// A test is slower once it takes this many times as long as usual, and this many seconds more.
constexpr double slower_factor = 2;
constexpr double slower_margin = 0.25;

// Less than this is no doubling worth a word.
constexpr std::uint64_t memory_margin_kib = 16 * kibibyte;

bool is_well(Status status) { return status == Status::pass || status == Status::known_bug; }

bool is_slower(double seconds, double usual) {
  return seconds >= std::max(usual * slower_factor, usual + slower_margin);
}

bool has_doubled(const Cost& cost, std::uint64_t usual_kib) {
  return usual_kib != 0 && !cost.peak_is_bound &&
         cost.peak_kib >= std::max(2 * usual_kib, usual_kib + memory_margin_kib);
}

Trend change_in(const Past& past, const Outcome& outcome) {
  if (outcome.status == Status::fail) {
    if (past.status != Status::fail) return {Change::new_failure};
    return {Change::old_failure, past.failing_since};
  }
  if (outcome.status != Status::pass) return {};
  if (past.status == Status::fail || past.status == Status::known_bug ||
      past.status == Status::ignored) {
    return {Change::fixed};
  }
  if (past.seconds > 0 && is_slower(outcome.seconds, past.seconds))
    return {Change::slower, 0, past.seconds};
  return {};
}

std::string_view change_between(const Outcome& before, const Outcome& after) {
  if (before.status != after.status) {
    if (after.status == Status::fail) return "broken";
    return trend_of({before.status}, after).change == Change::fixed ? "fixed" : "changed";
  }
  if (before.cause != after.cause) return "changed";
  if (is_slower(after.seconds, before.seconds)) return "slower";
  return is_slower(before.seconds, after.seconds) ? "faster" : "";
}

}  // namespace

void RunResults::keep_details(std::size_t index, const Verdict& whole) {
  if (!whole.notes.empty() || !whole.differences.empty() || can_accept(whole) ||
      !whole.by_hand.empty())
    details[index] = whole;
}

void RunResults::add(Result result) {
  keep_details(tests.size(), result.verdict);
  tests.push_back(std::move(result.test));
  outcomes.push_back(std::move(result.verdict.outcome));
}

Verdict RunResults::verdict(std::size_t index) const {
  const auto found = details.find(index);
  Verdict whole = found != details.end() ? found->second : Verdict{};
  whole.outcome = outcomes[index];
  return whole;
}

std::vector<Pairing> pair_up(const RunResults& before, const RunResults& after) {
  std::map<std::string, Pairing> by_label;
  for (std::size_t i = 0; i < before.tests.size(); ++i)
    by_label[label(before.tests[i])] = {&before.tests[i], &before.outcomes[i], nullptr, "removed"};
  for (std::size_t i = 0; i < after.tests.size(); ++i) {
    Pairing& pairing = by_label[label(after.tests[i])];
    pairing.test = &after.tests[i];
    pairing.after = &after.outcomes[i];
    pairing.change =
        pairing.before != nullptr ? change_between(*pairing.before, *pairing.after) : "added";
  }
  std::vector<Pairing> pairings;
  pairings.reserve(by_label.size());
  for (const auto& [name, pairing] : by_label) pairings.push_back(pairing);
  return pairings;
}

std::string to_string(const Revision& revision) {
  constexpr std::size_t short_hash = 10;
  return revision.name.substr(0, short_hash) + (revision.edited ? " with edits" : "");
}

std::string_view name_of(RunState state) {
  switch (state) {
    case RunState::running: return "running";
    case RunState::complete: return "complete";
    case RunState::interrupted: return "interrupted";
    case RunState::incomplete: break;
  }
  return "incomplete";
}

Trend trend_of(const Past& past, const Outcome& outcome) {
  Trend trend = change_in(past, outcome);
  if (has_doubled(outcome.cost, past.peak_kib)) trend.usual_kib = past.peak_kib;
  return trend;
}

Past past_after(Past past, const Outcome& outcome, const RunInfo& run) {
  if (!is_judged(outcome.status)) return past;
  if (outcome.status == Status::fail && past.status != Status::fail)
    past.failing_since = run.number;
  past.status = outcome.status;
  if (!is_well(outcome.status)) return past;
  past.seconds = past.seconds > 0 ? (past.seconds + outcome.seconds) / 2 : outcome.seconds;
  // A bound says nothing new while it lies above what was known.
  if (const Cost& cost = outcome.cost;
      cost.peak_kib != 0 &&
      (!cost.peak_is_bound || past.peak_kib == 0 || cost.peak_kib < past.peak_kib))
    past.peak_kib = cost.peak_kib;
  const bool edited = run.revision.edited || outcome.message == accepted_message;
  if (!run.revision.name.empty() && !edited) past.good_revision = run.revision.name;
  return past;
}

Flakiness flakiness_of(std::span<const PastResult> results) {
  Flakiness evidence;
  std::map<std::string_view, const PastResult*> later;  // by revision
  std::map<std::string_view, std::size_t> flips;
  for (const PastResult& result : results) {
    const Outcome& outcome = result.outcome;
    if (!is_judged(outcome.status)) continue;
    ++evidence.runs;
    if (outcome.failed_attempts != 0 && outcome.failed_attempts < outcome.attempts) {
      ++evidence.mixed;
      evidence.last_seen = std::max(evidence.last_seen, result.run.number);
      continue;
    }
    if (result.run.revision.edited) continue;
    const PastResult* next = std::exchange(later[result.run.revision.name], &result);
    if (next == nullptr || is_well(next->outcome.status) == is_well(outcome.status)) continue;
    evidence.flips = std::max(evidence.flips, ++flips[result.run.revision.name]);
    evidence.last_seen = std::max(evidence.last_seen, next->run.number);
  }
  return evidence;
}

}  // namespace assay
