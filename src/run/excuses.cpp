#include "run/excuses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "diagnosis/traits.hpp"

namespace assay {
namespace {

void excuse(Verdict& verdict, std::string message) {
  Outcome& outcome = verdict.outcome;
  outcome.status = Status::known_bug;
  outcome.cause = Cause::none;
  outcome.message = std::move(message);
  for (Recording& recording : verdict.recordings) recording = {recording.name, recording.reference};
}

void fail_as_fixed(Verdict& verdict, std::string message) {
  Outcome& outcome = verdict.outcome;
  outcome.status = Status::fail;
  outcome.cause = Cause::known_bug_fixed;
  outcome.message = std::move(message);
  verdict.unacceptable = "it passes; " + outcome.message;
}

// Those of the first that the second lacks, as often as it lacks them.
Texts surplus(Texts first, Texts second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  Texts rest;
  std::ranges::set_difference(first, second, std::back_inserter(rest));
  return rest;
}

std::string listed(const Texts& traits) {
  constexpr std::size_t most = 3;
  std::string text;
  for (std::size_t i = 0; i < std::min(traits.size(), most); ++i)
    text += (i == 0 ? "" : ", ") + baseline_word(traits[i]);
  return traits.size() > most ? fmt::format("{} and {} more", text, traits.size() - most) : text;
}

// Empty if it is the failure that the line knows.
std::string how_it_differs(const BaselineLine& line, const Texts& traits) {
  if (line.traits.empty()) return {};
  if (std::ranges::count(traits, unknown_trait) != 0) return std::string(unknown_trait);
  const Texts added = surplus(traits, line.traits);
  const Texts missing = surplus(line.traits, traits);
  if (missing.empty()) return added.empty() ? "" : "now also " + listed(added);
  return added.empty() ? "no longer " + listed(missing)
                       : fmt::format("now {}, in place of {}", listed(added), listed(missing));
}

}  // namespace

void apply_known_bug(const Test& test, const Attempt& attempt, Verdict& verdict) {
  const std::string& reason = core_keys.known_bug.of(test);
  if (reason.empty()) return;
  Outcome& outcome = verdict.outcome;
  if (outcome.status == Status::pass) {
    fail_as_fixed(verdict, fmt::format(R"(the known bug "{}" is fixed: remove known-bug at {})",
                                       reason, test.settings->origins.at("known-bug").place));
  } else if (is_ordinary_failure(verdict)) {
    if (attempt.keeps_output()) verdict.notes.push_back(outcome.message);

    excuse(verdict, "known bug: " + reason);
  } else if (outcome.status == Status::fail && outcome.cause != Cause::known_bug_fixed) {
    verdict.notes.emplace_back(
        "known-bug does not excuse a crash, a timeout, exit code 99, or a test that cannot run");
    verdict.unacceptable = "it has the key known-bug, and so would still fail";
  }
}

void apply_baseline(const Baselines::Known& known, Verdict& verdict) {
  if (known.line == nullptr) return;
  Outcome& outcome = verdict.outcome;
  if ((outcome.status == Status::pass || outcome.status == Status::known_bug) &&
      !known.line->flaky) {
    fail_as_fixed(verdict,
                  fmt::format("it {}: remove its line at {}, as `assay accept --baseline` does",
                              outcome.status == Status::pass ? "no longer fails"
                                                             : "now shows only a known bug",
                              known.place));
  } else if (outcome.status == Status::fail) {
    if (const std::string change = how_it_differs(*known.line, verdict.traits); !change.empty())
      return verdict.notes.push_back(
          fmt::format("{} knows another failure: {}", known.place, change));
    std::string_view comment = known.line->comment;
    consume(comment, "#");
    excuse(verdict, fmt::format("known bug, as in {}: {}", known.place,
                                trim(comment).empty() ? outcome.message : trim(comment)));
    verdict.notes.clear();
    outcome.particulars = {};
  }
}

void apply_ignore(const Test& test, Verdict& verdict) {
  if (core_keys.ignore.of(test) && verdict.outcome.status == Status::fail)
    verdict.outcome.status = Status::ignored;
}

}  // namespace assay
