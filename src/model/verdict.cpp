#include "model/verdict.hpp"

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

bool can_accept(const Verdict& verdict) {
  return verdict.outcome.status == Status::fail && verdict.recording &&
         !verdict.recording->output.empty();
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
