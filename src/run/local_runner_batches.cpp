// How a LocalRunner runs the cases of a program.
#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "run/executor.hpp"
#include "run/local_runner.hpp"
#include "settings/target_keys.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

std::vector<const Outcome*> outcomes_of(const BatchVerdicts& verdicts) {
  std::vector<const Outcome*> outcomes;
  for (const std::optional<Verdict>& verdict : verdicts) {
    if (verdict) outcomes.push_back(&verdict->outcome);
  }
  return outcomes;
}

}  // namespace

BatchVerdicts LocalRunner::run_cases_of(const BatchRequest& request, SuiteFixture* fixture,
                                        const std::stop_token& stop) try {
  const Test& first = *request.tests.front();
  Attempt attempt = attempt_for(first, stop);
  Stay stay(ground_, first, attempt, setup_.run_folder, setup_.warn);
  TracedAttempt traced(setup_.tracing, request.tests);
  const std::optional<Verdict> obstacle = prepare(first, fixture, attempt, &stay, traced);
  BatchVerdicts verdicts;
  if (obstacle) {
    verdicts = same_for_all(request.tests.size(), *obstacle);
  } else {
    traced.follow(attempt, [&] {
      verdicts = run_cases(*format_named(first.as_case->framework).as_framework(),
                           format_named(first.format), request, attempt);
    });
  }
  stay.end();
  const bool stands = traced.stands(outcomes_of(verdicts));
  if (!stands) verdicts = run_cases_of(request, fixture, stop);
  for (std::optional<Verdict>& verdict : verdicts) {
    if (verdict) traced.annotate(*verdict);
  }
  if (!stands) return verdicts;
  if (stay.is_lost() && verdicts.size() > 1 && !stop.stop_requested() &&
      !core_keys.serial.of(first)) {
    Verdict lost;
    stay.judge(lost);
    return run_after_loss(request, fixture, stop, std::move(verdicts), std::move(lost));
  }
  bool has_failure = false;
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    std::optional<Verdict>& verdict = verdicts[i];
    if (!verdict && stay.is_lost()) verdict.emplace();
    if (!verdict) continue;
    stay.judge(*verdict);
    if (!obstacle) conclude(*request.tests[i], attempt, *verdict, 0);
    has_failure = has_failure || verdict->outcome.status == Status::fail;
  }
  folders_.give_back(std::string(folder_of(attempt.stem)), has_failure);
  return verdicts;
} catch (const Shortage&) {
  throw;
} catch (const Error& error) {
  return same_for_all(request.tests.size(), setup_failure(error));
}

// Any of the cases may be to blame, so each runs alone. But some case must fail for the loss, and
// one that had failed a check by then stays failed.
BatchVerdicts LocalRunner::run_after_loss(const BatchRequest& request, SuiteFixture* fixture,
                                          const std::stop_token& stop, BatchVerdicts before,
                                          Verdict lost) {
  BatchVerdicts verdicts(before.size());
  try {
    verdicts = run_one_by_one(request, fixture, stop);
  } catch (const Displaced&) {
    // Other machines take the rest.
  }
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    std::optional<Verdict>& earlier = before[i];
    std::optional<Verdict>& alone = verdicts[i];
    if (earlier && earlier->outcome.cause == Cause::check &&
        (!alone || alone->outcome.status == Status::pass))
      alone = std::move(earlier);
  }
  const auto repeats_it = [&](const std::optional<Verdict>& each) {
    return each && each->outcome.cause == lost.outcome.cause;
  };
  if (std::ranges::any_of(verdicts, repeats_it)) return verdicts;
  lost.notes.push_back(fmt::format(
      "that was a process of {}, and reruns did not repeat it; this was the last of them",
      count_of(verdicts.size(), "case")));
  verdicts.back() = std::move(lost);
  return verdicts;
}

BatchVerdicts LocalRunner::run_one_by_one(const BatchRequest& request, SuiteFixture* fixture,
                                          const std::stop_token& stop) {
  BatchVerdicts verdicts(request.tests.size());
  const double begun = run_time();
  for (std::size_t i = 0; i < verdicts.size() && !stop.stop_requested(); ++i) {
    if (request.on_running) request.on_running(i);
    const double offset = run_time() - begun;
    try {
      verdicts[i] = std::move(run_cases_of({request.tests.subspan(i, 1)}, fixture, stop).front());
    } catch (const Displaced&) {
      if (i == 0) throw;
      break;
    }
    if (std::optional<Verdict>& verdict = verdicts[i]) verdict->outcome.started += offset;
  }
  return verdicts;
}

BatchVerdicts LocalRunner::run_batch(std::span<const Test* const> cases, bool may_run_whole,
                                     const std::function<void(std::size_t)>& on_running,
                                     const std::stop_token& stop) {
  const Test& first = *cases.front();
  BatchRequest request{cases, nullptr, on_running};
  // A kernel's messages must belong to one case.
  const bool is_watched = watches_kernel(first);
  if (may_run_whole && !is_watched) {
    const std::scoped_lock lock(whole_runs_mutex_);
    request.whole = &whole_runs_[first.as_case->family];
  }
  SuiteFixture* fixture = fixture_of(first);
  BatchVerdicts verdicts = is_watched && !core_keys.serial.of(first)
                               ? run_one_by_one(request, fixture, stop)
                               : run_cases_of(request, fixture, stop);
  for (std::size_t i = 0; i < verdicts.size(); ++i) {
    if (std::optional<Verdict>& verdict = verdicts[i]) wind_up(*cases[i], fixture, *verdict);
  }
  return verdicts;
}

}  // namespace assay
