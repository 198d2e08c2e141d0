#include "run/series.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "settings/core_keys.hpp"

namespace assay {

std::size_t Series::most_attempts() const { return is_repeated() ? options_.repeat : 1 + retries_; }

bool Series::is_recovery(Status status) const {
  return !is_repeated() && attempts_ != 0 &&
         (status == Status::pass || status == Status::known_bug);
}

bool Series::ends_with(const Verdict& verdict) const {
  const Status status = verdict.outcome.status;
  // A bail-out is never retried.
  if (attempts_ + 1 >= most_attempts() || verdict.stops_run || verdict.spoils_retries ||
      !is_judged(status))
    return true;
  if (is_repeated()) return status == Status::fail && options_.fail_fast;
  return attempts_ == 0 ? status != Status::fail : is_recovery(status);
}

bool Series::wants_to_be_alone() const {
  return follows_alone_.value_or(!is_repeated() && attempts_ + 1 == most_attempts());
}

void Series::wait_for(const Series& other, Verdict verdict) {
  follows_alone_ = other.wants_to_be_alone();
  if (attempts_ == 0) verdict_ = std::move(verdict);
}

void Series::add(Verdict verdict, bool ran_alone) {
  const Status status = verdict.outcome.status;
  follows_alone_.reset();
  // It says nothing, so those before it decide.
  if (attempts_ != 0 && !is_judged(status)) {
    skipped_ = status == Status::skip;
    return;
  }
  const bool recovers = is_recovery(status);
  const bool failed = status == Status::fail;
  ++attempts_;
  if (most_attempts() > 1)
    spans_.push_back({status, verdict.outcome.started, verdict.outcome.seconds,
                      verdict.outcome.node, verdict.outcome.cause});
  failed_alone_ = failed_alone_ || (failed && ran_alone);
  if (failures_ == 0) {
    verdict_ = std::move(verdict);
  } else if (failed) {
    add_other_failure(std::move(verdict));
  }
  if (failed || status == Status::ignored) ++failures_;
  if (!recovers) return;
  Outcome& outcome = verdict_.outcome;
  outcome.status = Status::flaky;
  outcome.cause = Cause::none;
  outcome.message = fmt::format("{} on attempt {}; at first: {}",
                                status == Status::pass ? "passed" : "showed only its known bug",
                                attempts_, outcome.message);
  if (ran_alone && !failed_alone_)
    verdict_.notes.push_back(
        fmt::format("it failed {} while other tests ran, and then passed once alone; `assay flaky "
                    "--explain` looks for a cause",
                    failures_ == 1 ? "once" : count_of(failures_, "time")));
}

// The first failure of each cause is shown.
void Series::add_other_failure(Verdict later) {
  Verdict& first = verdict_;
  const std::string attempt = fmt::format("attempt {}", attempts_);
  if (can_accept(first) && !can_accept(later))
    first.unacceptable = fmt::format("{} failed otherwise: {}", attempt, later.outcome.message);
  const MatchRules rules = match_rules(test_);
  const bool bytes_count =
      rules.scrub.empty() && !rules.tolerance.given() && !rules.regex && !rules.loose_spaces;
  if (bytes_count && first.doubt.empty() &&
      !std::ranges::equal(first.recordings, later.recordings, {}, &Recording::output_fingerprint,
                          &Recording::output_fingerprint))
    first.doubt = attempt + " printed something else";
  const Cause cause = later.outcome.cause;
  if (cause == first.outcome.cause || !other_causes_.insert(cause).second) return;
  first.outcome.message += fmt::format("; {}: {}", attempt, later.outcome.message);
  if (!later.differences.empty()) first.differences.emplace_back(Heading{attempt});
  std::ranges::move(later.differences, std::back_inserter(first.differences));
}

Verdict Series::summed_up(std::string_view cut_short) && {
  Outcome& outcome = verdict_.outcome;
  outcome.attempts = std::max<std::size_t>(attempts_, 1);
  if (attempts_ > 1) {
    outcome.failed_attempts = failures_;
    outcome.particulars.change().attempts = std::move(spans_);
  }
  if (outcome.status == Status::fail && attempts_ > 1) {
    outcome.message += fmt::format(" ({} of {} attempts failed)", failures_, attempts_);
    if (failures_ < attempts_) verdict_.unacceptable = "it did not fail every time that it ran";
  } else if (outcome.status == Status::pass && attempts_ < options_.repeat) {
    outcome.status = Status::not_run;
    outcome.message = fmt::format("it passed {} of the {} times asked for; {}", attempts_,
                                  options_.repeat, skipped_ ? "then it was skipped" : cut_short);
  }
  return std::move(verdict_);
}

}  // namespace assay
