#include "accept/during_run.hpp"

#include "accept/edit.hpp"
#include "accept/stability.hpp"

namespace assay {
namespace {

Verdict once_accepted(const Verdict& failed, Status status) {
  const Outcome& outcome = failed.outcome;
  Verdict verdict{{.status = status,
                   .message = std::string(accepted_message),
                   .seconds = outcome.seconds,
                   .checks = outcome.checks,
                   .started = outcome.started,
                   .node = outcome.node,
                   .cost = outcome.cost}};
  for (const Recording& recording : failed.recordings)
    verdict.recordings.push_back({recording.name, recording.reference});
  return verdict;
}

}  // namespace

RunAcceptor::RunAcceptor(std::span<const Test> tests, AcceptAs as, AcceptOptions options)
    : as_(as), options_(std::move(options)) {
  for (const Test& test : tests) results_.push_back({test});
}

void RunAcceptor::on(const Event& event) {
  const auto* finished = std::get_if<TestFinished>(&event);
  if (finished == nullptr) return;
  const Verdict& verdict = finished->verdict;
  results_[finished->index].verdict = {.outcome = verdict.outcome,
                                       .recordings = verdict.recordings,
                                       .unacceptable = verdict.unacceptable,
                                       .doubt = verdict.doubt};
}

std::map<std::size_t, std::string> RunAcceptor::find_unstable(Scheduler& scheduler,
                                                              Page& page) const {
  std::map<std::size_t, std::string> reasons;
  std::set<std::size_t> to_record;
  for (std::size_t i = 0; i < results_.size(); ++i) {
    try {
      if (results_[i].verdict.outcome.status == Status::fail &&
          !plan_edits(results_[i], as_).edits.empty())
        to_record.insert(i);
    } catch (const Error& error) {
      reasons[i] = error.what();
    }
  }
  for (const auto& [index, second] : scheduler.run_again(to_record)) {
    try {
      if (std::string reason = instability(results_[index], second, page); !reason.empty())
        reasons[index] = std::move(reason);
    } catch (const Error& error) {
      reasons[index] = error.what();
    }
  }
  return reasons;
}

void RunAcceptor::accept_failures(Scheduler& scheduler, EventStream& events, Page& page,
                                  const std::stop_token& stop) const {
  std::vector<const Result*> failures;
  for (const Result& result : results_) {
    if (result.verdict.outcome.status == Status::fail) failures.push_back(&result);
  }
  if (failures.empty()) return;
  const std::map<std::size_t, std::string> unstable = find_unstable(scheduler, page);
  sort_for_accepting(failures);
  Acceptor acceptor(results_, options_, page);
  for (const Result* result : failures) {
    if (stop.stop_requested()) return;
    const std::size_t index = result - results_.data();
    if (const auto found = unstable.find(index); found != unstable.end()) {
      acceptor.refuse(*result, found->second);
    } else if (const std::optional<Status> status = acceptor.accept(*result, as_)) {
      events.publish(TestAccepted{index, once_accepted(result->verdict, *status)});
    }
  }
  page.line();
}

}  // namespace assay
