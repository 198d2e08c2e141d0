#include "run/excuses.hpp"

#include <fmt/format.h>

namespace assay {

void apply_known_bug(const Test& test, const Attempt& attempt, Verdict& verdict) {
  const std::string& reason = core_keys.known_bug.of(test);
  if (reason.empty()) return;
  Outcome& outcome = verdict.outcome;
  if (outcome.status == Status::pass) {
    outcome.status = Status::fail;
    outcome.cause = Cause::known_bug_fixed;
    outcome.message = fmt::format(R"(the known bug "{}" is fixed: remove known-bug at {})", reason,
                                  test.settings->origins.at("known-bug").place);
    verdict.unacceptable = "it passes; " + outcome.message;
  } else if (is_ordinary_failure(verdict)) {
    if (attempt.keeps_output()) verdict.notes.push_back(outcome.message);

    outcome.status = Status::known_bug;
    outcome.cause = Cause::none;
    outcome.message = "known bug: " + reason;
    for (Recording& recording : verdict.recordings)
      recording = {recording.name, recording.reference};
  } else if (outcome.status == Status::fail && outcome.cause != Cause::known_bug_fixed) {
    verdict.notes.emplace_back(
        "known-bug does not excuse a crash, a timeout, exit code 99, or a test that cannot run");
    verdict.unacceptable = "it has the key known-bug, and so would still fail";
  }
}

void apply_ignore(const Test& test, Verdict& verdict) {
  if (core_keys.ignore.of(test) && verdict.outcome.status == Status::fail)
    verdict.outcome.status = Status::ignored;
}

}  // namespace assay
