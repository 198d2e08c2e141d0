#include "flaky/laboratory.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/prerequisites.hpp"
#include "report/page.hpp"
#include "run/local_executor.hpp"
#include "run/scheduler.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/supervisor.hpp"

namespace assay {
namespace {

// Holds each test back for its delay.
class StaggeredExecutor final : public LocalExecutor {
 public:
  StaggeredExecutor(std::span<const Test> tests, RunnerSetup setup, std::stop_token stop,
                    std::vector<double> delays)
      : LocalExecutor(tests, std::move(setup), std::move(stop)), delays_(std::move(delays)) {}

  Verdict execute(Placement placement, const std::stop_token& stop) override {
    wait_for(placement.test, stop);
    return LocalExecutor::execute(placement, stop);
  }

  BatchVerdicts execute_batch(const Batch& batch, const std::stop_token& stop) override {
    wait_for(batch.tests.front(), stop);
    return LocalExecutor::execute_batch(batch, stop);
  }

 private:
  void wait_for(std::size_t test, const std::stop_token& stop) const {
    while (run_time() < begun_ + delays_[test] && !stop.stop_requested()) sleep_seconds(0.001);
  }

  const double begun_ = run_time();
  std::vector<double> delays_;
};

bool has_overlapped(std::size_t test, const RunTraces& traces) {
  const auto own = std::ranges::find(traces.attempts, std::vector{test}, &AttemptTrace::tests);
  return own != traces.attempts.end() &&
         std::ranges::any_of(traces.attempts, [&](const AttemptTrace& other) {
           return other.tests != own->tests && other.started < own->ended &&
                  own->started < other.ended;
         });
}

// Each trial is one attempt, and nobody looks at its failure.
Test for_trial(Test test, const Trial& trial, const Test& subject) {
  Settings& settings = own_settings(test);
  core_keys.retries.set(settings, 0);
  core_keys.stacks.set(settings, "never");
  if (trial.company == Trial::Company::beside) core_keys.batch.set(settings, 1);
  // A case may leave its mark in the process.
  const bool is_sibling =
      test.as_case && subject.as_case && test.as_case->family == subject.as_case->family;
  if (trial.company == Trial::Company::before && is_sibling) core_keys.serial.set(settings, true);
  return test;
}

}  // namespace

Laboratory::Laboratory(std::span<const Test> tests, std::size_t subject,
                       std::map<std::size_t, double> starts, std::string state_folder)
    : tests_(tests),
      subject_(subject),
      starts_(std::move(starts)),
      state_folder_(std::move(state_folder)),
      states_(tests[subject].settings->root) {}

std::vector<double> Laboratory::delays_for(const Trial& trial,
                                           std::span<const std::size_t> members) const {
  std::vector<double> delays(members.size());
  if (!trial.is_staggered || !starts_.contains(subject_)) return delays;
  double first = starts_.at(subject_);
  for (const std::size_t other : trial.others) first = std::min(first, starts_.at(other));
  for (std::size_t i = 0; i < members.size(); ++i) {
    if (const auto start = starts_.find(members[i]); start != starts_.end())
      delays[i] = start->second - first;
  }
  return delays;
}

TrialResult Laboratory::run(const Trial& trial) {
  std::vector<std::size_t> wanted = trial.others;
  wanted.insert(trial.company == Trial::Company::beside ? wanted.begin() : wanted.end(), subject_);
  std::vector<bool> chosen(tests_.size());
  for (const std::size_t index : wanted) chosen[index] = true;
  std::vector<bool> brought = chosen;
  choose_prerequisites(tests_, brought);

  std::vector<std::size_t> members;  // the places of `tests` among all
  std::vector<Test> tests;
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < tests_.size(); ++i) {
    if (!brought[i]) continue;
    if (!chosen[i]) order.push_back(members.size());
    members.push_back(i);
    tests.push_back(for_trial(tests_[i], trial, tests_[subject_]));
  }
  const auto place_of = [&](std::size_t index) -> std::size_t {
    return std::ranges::lower_bound(members, index) - members.begin();
  };
  std::ranges::transform(wanted, std::back_inserter(order), place_of);

  const TemporaryFolder folder;
  const RunOptions options{.jobs = trial.company == Trial::Company::beside
                                       ? std::min(wanted.size(), most_beside + 1)
                                       : 1,
                           .jobs_given = true,
                           .state_folder = state_folder_};
  Tracing tracing(tests, {}, states_, [](std::string_view /*obstacle*/) {});
  Outcome outcome;
  const Supervisor supervisor(Supervisor::Leftovers::end);
  {
    EventStream events;
    events.subscribe([&, own = place_of(subject_)](const Event& event) {
      const auto* finished = std::get_if<TestFinished>(&event);
      if (finished != nullptr && finished->index == own) outcome = finished->verdict.outcome;
    });
    StaggeredExecutor executor(
        tests, {.options = options, .run_folder = folder.path(), .warn = warn, .tracing = &tracing},
        supervisor.stop_token(), delays_for(trial, members));
    Scheduler(tests, executor, events, options, supervisor.stop_token()).run(order);
  }
  if (supervisor.interruption() != 0) throw Interrupted{supervisor.interruption()};
  if (trial.others.empty() && !is_judged(outcome.status))
    throw Error(fmt::format("{} does not run: {}", label(tests_[subject_]), outcome.message));

  TrialResult result{outcome.status == Status::fail || outcome.status == Status::ignored,
                     files_shared_with(place_of(subject_), tracing.traces()),
                     has_overlapped(place_of(subject_), tracing.traces())};
  for (SharedFile& file : result.shared) file.other = members[file.other];
  std::erase_if(result.shared, [&](const SharedFile& file) { return !chosen[file.other]; });
  return result;
}

}  // namespace assay
