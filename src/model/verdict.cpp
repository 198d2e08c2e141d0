#include "model/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace assay {

std::string_view name_of(Status status) {
  switch (status) {
    case Status::not_run: return "not-run";
    case Status::pass: return "pass";
    case Status::fail: return "fail";
    case Status::known_bug: return "known-bug";
    case Status::skip: return "skip";
    case Status::ignored: return "ignored";
    case Status::flaky: return "flaky";
  }
  return {};
}

std::string_view name_of(Cause cause) {
  switch (cause) {
    case Cause::none: break;
    case Cause::exit_code: return "exit-code";
    case Cause::signal: return "signal";
    case Cause::timeout: return "timeout";
    case Cause::mismatch: return "mismatch";
    case Cause::check: return "check";
    case Cause::protocol: return "protocol";
    case Cause::known_bug_fixed: return "known-bug-fixed";
    case Cause::device: return "device";
    case Cause::setup: return "setup";
    case Cause::kernel: return "kernel";
    case Cause::sanitizer: return "sanitizer";
  }
  return {};
}

std::string_view name_of(Change change) {
  switch (change) {
    case Change::none: break;
    case Change::new_failure: return "new-failure";
    case Change::old_failure: return "old-failure";
    case Change::fixed: return "fixed";
    case Change::slower: return "slower";
  }
  return {};
}

Verdict verdict_of(Status status, std::string message) {
  return {.outcome = {.status = status, .message = std::move(message)}};
}

Verdict failure(Cause cause, std::string message) {
  return {.outcome = {.status = Status::fail, .cause = cause, .message = std::move(message)}};
}

Verdict setup_failure(const Error& error) {
  Verdict verdict = failure(Cause::setup, error.what());
  if (!error.diagnostic().source.empty()) verdict.differences.emplace_back(error.diagnostic());
  return verdict;
}

void add_verdict(Verdict& whole, Verdict part) {
  const auto weight = [](Status status) {
    static constexpr std::array order{Status::skip,      Status::ignored, Status::pass,
                                      Status::known_bug, Status::not_run, Status::fail};
    return std::ranges::find(order, status) - order.begin();
  };
  Outcome& outcome = whole.outcome;
  if (part.outcome.status == Status::fail && !can_accept(part) && whole.unacceptable.empty()) {
    whole.unacceptable = why_unacceptable(part);
  }
  if (part.outcome.status == Status::fail && !is_ordinary_failure(part)) whole.broke_down = true;
  if (weight(part.outcome.status) > weight(outcome.status)) {
    outcome.status = part.outcome.status;
    outcome.cause = part.outcome.cause;
    outcome.message = std::move(part.outcome.message);
  } else if (part.outcome.status == outcome.status && !part.outcome.message.empty()) {
    outcome.message += (outcome.message.empty() ? "" : "; ") + part.outcome.message;
  }
  whole.spoils_retries = whole.spoils_retries || part.spoils_retries;
  std::ranges::move(part.notes, std::back_inserter(whole.notes));
  std::ranges::move(part.traits, std::back_inserter(whole.traits));
  std::ranges::move(part.differences, std::back_inserter(whole.differences));
  std::ranges::move(part.recordings, std::back_inserter(whole.recordings));
}

bool is_ordinary_failure(const Verdict& verdict) {
  static constexpr std::array causes{Cause::exit_code, Cause::mismatch, Cause::check,
                                     Cause::protocol};
  return verdict.outcome.status == Status::fail && !verdict.broke_down && !verdict.stops_run &&
         std::ranges::count(causes, verdict.outcome.cause) != 0;
}

bool can_accept(const Verdict& verdict) {
  return verdict.outcome.status == Status::fail && verdict.unacceptable.empty() &&
         !std::ranges::all_of(verdict.recordings, &std::string::empty, &Recording::output);
}

std::string why_unacceptable(const Verdict& verdict) {
  if (!verdict.unacceptable.empty()) return verdict.unacceptable;
  return "only output that was compared can be accepted, and this test failed otherwise: " +
         verdict.outcome.message;
}

const Recording* recording_against(const Verdict& verdict, std::string_view name) {
  const std::string path = reference_called(verdict, name);
  for (const Recording& recording : verdict.recordings) {
    if (recording.fingerprints.contains(path)) return &recording;
  }
  return nullptr;
}

std::string reference_called(const Verdict& verdict, std::string_view name) {
  while (consume(name, "../")) {
  }
  for (const Recording& recording : verdict.recordings) {
    for (const auto& [path, fingerprint] : recording.fingerprints) {
      if (path.ends_with(fmt::format("/{}", name))) return path;
    }
  }
  return {};
}

std::size_t Tally::total() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
}

Tally tally_of(std::span<const Outcome> outcomes) {
  Tally tally;
  for (const Outcome& outcome : outcomes) tally.add(outcome.status);
  return tally;
}

}  // namespace assay
