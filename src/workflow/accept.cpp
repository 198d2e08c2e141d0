#include "workflow/accept.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "formats/registry.hpp"
#include "sys/atomic_file.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

Acceptance plan_for(const Test& test, const Recording& recording, AcceptAs as) {
  if (recording.output.empty()) return {};  // it matched
  Acceptance plan = plan_acceptance(
      test, format_named(test.format).expectation(test, recording.name), recording, as);
  if (plan.changes.empty()) return plan;
  for (const auto& [path, fingerprint] : recording.fingerprints) {
    if (fingerprint_of_file(path) == fingerprint) continue;
    throw Error(fmt::format("{} has changed since the run; run the test again", shown_path(path)));
  }
  return plan;
}

// For each file that a plan changes, what it would hold.
std::map<std::string, std::string> effect_of(const Acceptance& plan) {
  std::map<std::string, std::string> effect;
  for (const FileChange& change : plan.changes) {
    Fingerprint fingerprint;
    if (change.write) change.write([&](std::string_view bytes) { fingerprint.add(bytes); });
    effect[real_path(change.path)] = change.write ? fingerprint.text() : "";
  }
  return effect;
}

// Finds the tests that would be judged by what another test records.
class SharedReferences {
 public:
  SharedReferences(std::span<const Result> all, AcceptAs as) : as_(as) {
    for (const Result& result : all) {
      for (const Recording& recording : result.verdict.recordings) {
        // Tests may also share a reference through links to it.
        users_[real_path(recording.reference)].emplace_back(&result, &recording);
      }
    }
  }

  // Throws if one of them printed something else.
  void require_agreement(const Result& result, const Recording& recording) {
    for (const auto& [other, its] : users_[real_path(recording.reference)]) {
      if (its == &recording || wish_of(*other, *its) == wish_of(result, recording)) continue;
      throw Error(fmt::format("it shares {} with {}, and their outputs disagree",
                              shown_path(recording.reference), label(other->test)));
    }
  }

 private:
  // A test that did not fail wants nothing changed.
  const std::map<std::string, std::string>& wish_of(const Result& result,
                                                    const Recording& recording) {
    const auto [wish, fresh] = wishes_.try_emplace(&recording);
    if (fresh && can_accept(result.verdict)) {
      try {
        wish->second = effect_of(plan_for(result.test, recording, as_));
      } catch (const Error&) {
        // Nothing is known of it, so nothing may change.
      }
    }
    return wish->second;
  }

  AcceptAs as_;
  std::map<std::string, std::vector<std::pair<const Result*, const Recording*>>> users_;
  std::map<const Recording*, std::map<std::string, std::string>> wishes_;
};

// Throws the reason for a refusal, which holds for all of the test's outputs.
Acceptance plan_for(const Result& result, AcceptAs as, SharedReferences& shared) {
  if (!can_accept(result.verdict)) throw Error(why_unacceptable(result.verdict));
  Acceptance whole;
  for (const Recording& recording : result.verdict.recordings) {
    Acceptance plan = plan_for(result.test, recording, as);
    if (!plan.changes.empty()) shared.require_agreement(result, recording);
    if (plan.status != Status::pass) whole.status = plan.status;
    std::ranges::move(plan.changes, std::back_inserter(whole.changes));
    std::ranges::move(plan.warnings, std::back_inserter(whole.warnings));
  }
  return whole;
}

void make_change(const FileChange& change) {
  if (!change.write) {
    if (unlink(change.path.c_str()) != 0) throw_errno("remove", shown_path(change.path));
    return;
  }
  AtomicFile file(change.path);
  change.write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

std::string_view verb_for(const FileChange& change, bool dry_run) {
  if (!change.write) return dry_run ? "would remove" : "removed";
  if (exists(change.path)) return dry_run ? "would update" : "updated";
  return dry_run ? "would create" : "created";
}

}  // namespace

std::vector<Decision> decide(std::span<const Result* const> chosen, std::span<const Result> all,
                             AcceptAs as) {
  SharedReferences shared(all, as);
  std::vector<Decision> decisions;
  for (const Result* result : chosen) {
    Decision decision{.result = result};
    try {
      decision.plan = plan_for(*result, as, shared);
    } catch (const Error& error) {
      decision.refusal = error.what();
    }
    decisions.push_back(std::move(decision));
  }
  return decisions;
}

bool carry_out(std::span<Decision> decisions, bool dry_run, Page& page) {
  std::set<std::string> changed;  // tests that share a file have agreed on it
  for (Decision& decision : decisions) {
    const std::string name = label(decision.result->test);
    try {
      if (!decision.refusal.empty()) throw Error(decision.refusal);
      if (decision.plan.changes.empty()) page.line(name + " is already accepted", Ink::dim);
      for (const FileChange& change : decision.plan.changes) {
        if (changed.contains(change.path)) continue;
        const std::string_view verb = verb_for(change, dry_run);
        if (!dry_run) make_change(change);
        changed.insert(change.path);
        page.put(verb, Ink::green).put(" ").line(shown_path(change.path));
      }
      for (const std::string& warning : decision.plan.warnings) {
        page.put("warning: ", Ink::yellow).line(fmt::format("{}: {}", name, warning));
      }
    } catch (const Error& error) {
      decision.refusal = error.what();
      page.put("refused ", Ink::red).line(fmt::format("{}: {}", name, decision.refusal));
    }
    page.flush();
  }
  return std::ranges::all_of(decisions, &std::string::empty, &Decision::refusal);
}

}  // namespace assay
