#include "accept/acceptor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accept/refusal.hpp"
#include "sys/path.hpp"

namespace assay {
Acceptor::Acceptor(std::span<const Result> results, const AcceptOptions& options, Page& page)
    : dry_run_(options.dry_run),
      page_(page),
      checks_(results, options.state_folder, options.force),
      journal_(options.state_folder) {}

std::optional<Status> Acceptor::accept(const Result& result, AcceptAs as) {
  try {
    const Plan plan = plan_edits(result, as);
    std::vector<bool> existed;
    existed.reserve(plan.edits.size());
    for (const FileEdit& edit : plan.edits) existed.push_back(exists(edit.place));
    if (!plan.edits.empty()) {
      checks_.require_harmless(result, plan);
      if (!dry_run_)
        journal_.commit(result.test, plan.edits, [&] { require_unchanged(result, plan); });
    }
    checks_.note_accepted(result);
    list(result, plan, existed);
    return plan.status;
  } catch (const Doubt& doubt) {
    refuse(result, fmt::format("{}; --force accepts it all the same", doubt.what()));
  } catch (const Error& error) {
    refuse(result, error.what());
  }
  return std::nullopt;
}

void Acceptor::list(const Result& result, const Plan& plan, const std::vector<bool>& existed) {
  const auto just_changed = [&](const Recording& recording) {
    return std::ranges::any_of(recording.fingerprints, [&](const auto& file) {
      return changed_.contains(real_path(file.first));
    });
  };
  if (plan.edits.empty() && std::ranges::none_of(result.verdict.recordings, just_changed))
    page_.line(label(result.test) + " is already accepted", Ink::dim);
  for (std::size_t i = 0; i < plan.edits.size(); ++i) {
    const FileEdit& edit = plan.edits[i];
    if (!changed_.insert(edit.place).second && dry_run_) continue;
    page_.put(verb_for(edit, existed[i], dry_run_), Ink::green)
        .put(" ")
        .line(shown_path(edit.path));
  }
  if (plan.empty_output) {
    page_.put("warning: ", Ink::yellow)
        .line(fmt::format("{}: the output is empty: a test that dies early would match it too{}",
                          label(result.test),
                          dry_run_ ? "" : "; `assay accept --undo` takes it back"));
  }
  page_.flush();
}

void Acceptor::refuse(const Result& result, std::string_view reason) {
  page_.put("refused ", Ink::red).line(fmt::format("{}: {}", label(result.test), reason));
  page_.flush();
}

void sort_for_accepting(std::vector<const Result*>& failures) {
  std::ranges::stable_sort(
      failures, {}, [](const Result* result) { return result->test.settings->stage.value_or(0); });
}

}  // namespace assay
