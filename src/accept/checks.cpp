#include "accept/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accept/refusal.hpp"
#include "formats/judge.hpp"
#include "model/prerequisites.hpp"
#include "settings/core_keys.hpp"
#include "store/history.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool is_settled(const Result& result) try {
  return plan_edits(result, AcceptAs::reference).edits.empty();
} catch (const Error&) {
  return false;
}

}  // namespace

ProjectChecks::ProjectChecks(std::span<const Result> results, std::string state_folder, bool force)
    : results_(results), state_folder_(std::move(state_folder)), force_(force) {}

void ProjectChecks::survey(const std::string& root) {
  users_.emplace();
  std::set<std::string> variants;
  for (const Result& result : results_) {
    in_run_[label(result.test)] = &result;
    variants.insert(result.test.variant);
    if (result.verdict.outcome.status == Status::fail && result.test.settings->stage)
      staged_failures_.push_back(&result);
  }
  try {
    for (Test& test : project_tests(root, variants, state_folder_, true)) {
      users_->add(test);
      today_.emplace(label(test), std::move(test));
    }
  } catch (const Error& error) {
    unknown_project_ = error.what();
  }
  for (const Result& result : results_) users_->add(result);
  try {
    History(state_folder_, root).for_each_test([&](Result known) {
      last_status_[label(known.test)] = std::exchange(known.verdict.outcome.status, {});
      users_->add(known);
    });
  } catch (const Error&) {
    // Without a history, no test outside the run is known to fail.
  }
}

void ProjectChecks::require_harmless(const Result& result, const Plan& plan) {
  const Test& test = result.test;
  if (!users_) survey(test.settings->root);
  require_same_rules(test);
  std::string doubt = result.verdict.doubt;
  const auto attempt = [&](const auto& check) {
    try {
      check();
    } catch (const Doubt& found) {
      if (doubt.empty()) doubt = found.what();
    }
  };
  for (const FileEdit& edit : plan.edits)
    attempt([&] { require_no_source(test, edit.place, *users_); });
  if (force_) return;
  if (doubt.empty() && !unknown_project_.empty())
    doubt = "the tests that may share its files cannot be listed: " + unknown_project_;
  attempt([&] { require_sound_stages(test); });
  for (const FileEdit& edit : plan.edits) attempt([&] { require_agreement(result, edit, plan); });
  if (!doubt.empty()) throw Doubt(doubt);
}

// The proof that it would pass holds for the settings that it ran with.
void ProjectChecks::require_same_rules(const Test& test) const {
  const auto now = today_.find(label(test));
  if (now == today_.end() || now->second.format != test.format) return;
  const auto origin_in = [](const Test& each, std::string_view key) {
    const auto found = each.settings->origins.find(std::string(key));
    return found != each.settings->origins.end() ? found->second : Origin{};
  };
  for (const AnyKey* each : with_matching_keys({&core_keys.references, &core_keys.outputs})) {
    const std::string_view key = each->name();
    const Origin then = origin_in(test, key);
    if (!then.beats_comments && then.value != origin_in(now->second, key).value)
      throw Error(
          fmt::format("its setting `{}` has changed since the run; run the test again", key));
  }
}

void ProjectChecks::require_sound_stages(const Test& test) {
  for (const Result* failed : staged_failures_) {
    if (!is_earlier_stage(failed->test, test)) continue;
    if (!settled_.contains(failed)) settled_[failed] = is_settled(*failed);
    if (!settled_[failed])
      throw Doubt(
          fmt::format("it ran after {} had failed in an earlier stage", label(failed->test)));
  }
}

void ProjectChecks::require_agreement(const Result& result, const FileEdit& edit,
                                      const Plan& plan) {
  const std::string own_label = label(result.test);
  const auto [objection, fresh] =
      objections_.try_emplace({edit.place, edit.content ? fingerprint_of(*edit.content) : ""});
  for (const JudgedTest& reader :
       fresh ? users_->readers_of(edit.place) : std::span<const JudgedTest>()) {
    // A variant that has no file of its own is meant to follow the plain one.
    if (reader.label == own_label || (reader.id == result.test.id && !reader.own)) continue;
    objection->second = objection_of(reader, edit, plan);
    if (!objection->second.empty()) break;
  }
  if (!objection->second.empty())
    throw Doubt(fmt::format("it shares {} with {}", shown_path(edit.place), objection->second));
}

std::string ProjectChecks::objection_of(const JudgedTest& reader, const FileEdit& edit,
                                        const Plan& plan) const {
  // It is meant to fail, whatever its reference holds.
  if (const auto now = today_.find(reader.label);
      now != today_.end() && !core_keys.known_bug.of(now->second).empty())
    return {};
  const auto ran = in_run_.find(reader.label);
  if (ran != in_run_.end() && is_judged(ran->second->verdict.outcome.status)) {
    const auto& [test, verdict] = *ran->second;
    // Only a run tells which output a line of a list is judged by.
    const auto recording =
        reader.output.empty()
            ? verdict.recordings.begin()
            : std::ranges::find(verdict.recordings, reader.output, &Recording::name);
    if (recording == verdict.recordings.end()) return {};  // it was not compared
    if (recording->output.empty()) return reader.label + ", whose output matches it as it is";
    if (verdict.outcome.status == Status::flaky) return reader.label + ", which passed on a retry";
    if (verdict.outcome.status == Status::ignored) return {};
    const bool agrees = outcome_under(plan.preview, test, *recording).status != Status::fail;
    return agrees ? "" : reader.label + ", and their outputs disagree";
  }
  const auto known = last_status_.find(reader.label);
  const Status status = known != last_status_.end() ? known->second : Status::not_run;
  if (status == Status::fail || status == Status::ignored) return {};
  if (is_judged(status)) return reader.label + ", which passed when it last ran";
  // A first reference harms no test, but a first known bug may.
  const bool matters = exists(edit.place) || ends_with_nocase(edit.path, ".diff");
  return matters ? reader.label + ", which has not been run" : "";
}

}  // namespace assay
