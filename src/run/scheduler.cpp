#include "run/scheduler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include <utility>
#include "cases/batch.hpp"
#include "diagnosis/traits.hpp"
#include "model/prerequisites.hpp"
#include "run/excuses.hpp"
#include "settings/core_keys.hpp"
#include "settings/serial_cases.hpp"
#include "sys/clock.hpp"
#include "sys/machine.hpp"

namespace assay {
namespace {

constexpr std::chrono::milliseconds tick_interval(100);
// Ticks for which a test waits, with no other running, for the machine to have room for it.
constexpr int patience_in_shortage = 50;

}  // namespace

Scheduler::Scheduler(std::span<const Test> tests, Executor& executor, EventStream& events,
                     const RunOptions& options, std::stop_token interruption)
    : tests_(tests),
      executor_(executor),
      events_(events),
      options_(options),
      interruption_(std::move(interruption)),
      jobs_(options.interactive ? 1 : std::min(options.jobs, most_parallel_tests())),
      begun_(run_time()),
      order_(tests.size()) {
  std::iota(order_.begin(), order_.end(), 0);
}

void Scheduler::run(std::vector<std::size_t> order, std::span<const Past> pasts) {
  if (!order.empty()) order_ = std::move(order);
  pasts_ = pasts;
  const std::stop_callback pass_on(interruption_, [this] { stop_.request_stop(); });
  run_due(order_, Purpose::result, false);
  while (!open_.empty() && !stop_.stop_requested()) {
    std::vector<std::size_t> together;
    std::vector<std::size_t> alone;
    for (const auto& [index, series] : open_)
      (series.wants_to_be_alone() ? alone : together).push_back(index);
    run_due(std::move(together), Purpose::result, false);
    run_due(std::move(alone), Purpose::result, true);
  }
  for (auto& [index, series] : std::exchange(open_, {})) finish(index, std::move(series));
}

std::map<std::size_t, Verdict> Scheduler::run_again(const std::set<std::size_t>& tests) {
  stop_ = {};
  cut_short_.clear();
  const std::stop_callback pass_on(interruption_, [this] { stop_.request_stop(); });
  run_due({tests.begin(), tests.end()}, Purpose::second_look, false);
  return std::exchange(second_looks_, {});
}

// A fixture's tests stay with its worker. If that is lost, they start afresh in a further round.
void Scheduler::run_due(std::vector<std::size_t> due, Purpose purpose, bool alone) {
  while (!due.empty()) {
    std::vector<bool> chosen(tests_.size());
    for (const std::size_t index : due) chosen[index] = true;
    if (alone) tied_.choose_forerunners(chosen);
    tied_.follow({&Ties::after}, chosen);
    tied_.follow({&Ties::brings, &Ties::undone_by}, chosen);
    choose_serial_families(tests_, chosen);
    choose_prerequisites(tests_, chosen);
    queued_.clear();
    std::ranges::copy_if(order_, std::back_inserter(queued_),
                         [&](std::size_t index) { return chosen[index]; });
    if (alone) std::ranges::sort(queued_);
    failed_.assign(tests_.size(), false);
    relapses_.clear();
    purposes_.assign(tests_.size(), Purpose::none);
    for (const std::size_t index : queued_) purposes_[index] = Purpose::prerequisite;
    for (const std::size_t index : due) purposes_[index] = purpose;
    run_round(alone, purpose == Purpose::result);
    due = std::exchange(stranded_, {});
  }
}

void Scheduler::run_round(bool alone, bool ticks) {
  bool begun = false;
  try {
    if (round_ == 0 || !stop_.stop_requested()) {
      executor_.begin_round(queued_, ++round_);
      begun = true;
    }
  } catch (const Error& error) {
    if (round_ == 1) throw;
    stop_for(error.what());
  }
  if (begun) {
    fill_queue(alone);
    std::unique_lock lock(mutex_);
    workers_.emplace_back([this] { work(); });
    while (!all_done_.wait_for(lock, tick_interval, [this] { return done_; })) {
      if (ticks) events_.publish(Tick{});
      if (slots_ < jobs_) set_slots(slots_ + 1);  // see whether a shortage is over
    }
    lock.unlock();
    workers_.clear();
  }
  Verdict rest = verdict_of(Status::not_run, std::string(reason_to_stop()));
  rest.stranded = !stop_.stop_requested();
  if (rest.stranded)
    rest.outcome.message = fmt::format("no {} is left that could run it", executor_.kind_of_site());
  for (std::size_t index = 0; index < tests_.size(); ++index) {
    if (purposes_[index] == Purpose::none) continue;
    end_attempt(index, rest, {});
    events_.wait_for_room({});
  }
  if (begun) executor_.end_round();
}

void Scheduler::fill_queue(bool alone) {
  queue_.emplace(executor_.sites());
  batcher_.emplace(tests_, pasts_, queued_);
  for (const std::size_t index : queued_) {
    Needs needs = executor_.needs(index);
    needs.alone = needs.alone || alone;
    queue_->add(needs);
  }
  std::vector<std::size_t> places(tests_.size(), SIZE_MAX);
  for (std::size_t place = 0; place < queued_.size(); ++place) places[queued_[place]] = place;
  for (const std::size_t index : queued_) {
    for (const std::size_t first : tied_.of(index, &Ties::after)) {
      if (places[first] != SIZE_MAX) queue_->order(places[first], places[index]);
    }
  }
  slots_ = jobs_;
  waits_alone_ = 0;
  done_ = false;
  for (std::size_t site = 0; site < executor_.sites(); ++site) take_stock(site);
  queue_->start();
}

void Scheduler::take_stock(std::size_t site) {
  Counts counts = executor_.capacities(site);
  counts.try_emplace(cpu_resource, slots_);
  queue_->set_capacities(site, counts);
}

// Only this machine runs short: a worker sees to its own.
void Scheduler::set_slots(std::size_t slots) {
  slots_ = slots;
  take_stock(0);
}

void Scheduler::work() {
  std::unique_lock lock(mutex_);
  while (!done_) {
    if (const auto place = stop_.stop_requested() ? std::nullopt : queue_->take()) {
      if (queue_->can_take()) call_for_help();
      run_attempt(*place, lock);
    } else if (running_ == 0) {
      done_ = true;
      all_done_.notify_one();
      work_ready_.notify_all();
    } else {
      ++idle_;
      work_ready_.wait(lock);
      --idle_;
    }
  }
}

void Scheduler::call_for_help() {
  if (idle_ > 0) {
    work_ready_.notify_one();
    return;
  }
  try {
    workers_.emplace_back([this] { work(); });
  } catch (const std::system_error&) {
    // No more threads: those that there are take the test later.
  }
}

void Scheduler::run_attempt(Placement place, std::unique_lock<std::mutex>& lock) {
  const std::size_t index = queued_[place.test];
  ++running_;
  std::optional<JobServer::Slot> slot;
  if (job_server_ != nullptr && executor_.needs(index).resources.contains(cpu_resource)) {
    lock.unlock();
    slot.emplace(*job_server_, stop_.get_token());
    lock.lock();
    if (stop_.stop_requested()) {
      queue_->put_back(place);
      --running_;
      return;
    }
  }
  const Start start{run_time() - begun_, ++start_count_, running_ > 1};
  const std::optional<std::size_t> blocker = blocker_of(index);
  batcher_->note_taken(index);
  const std::vector<std::size_t> places = blocker ? std::vector{place.test} : take_batch(place);
  const bool may_run_whole =
      tests_[index].as_case && batcher_->is_whole_within(index, longest_whole_run);
  if (const std::size_t first = queued_[places.front()]; purposes_[first] == Purpose::result)
    events_.publish(TestStarted{first});
  lock.unlock();

  events_.wait_for_room(stop_.get_token());
  const double begun = run_time();
  BatchVerdicts verdicts;
  bool short_of_room = false;
  bool displaced = false;
  try {
    verdicts = blocker ? BatchVerdicts{blocked_verdict(index, *blocker)}
                       : execute(places, place.site, may_run_whole);
  } catch (const Displaced&) {
    displaced = true;
  } catch (const Shortage& error) {
    short_of_room = true;
    verdicts.assign(places.size(), setup_failure(error));
  } catch (const Error& error) {
    verdicts.assign(places.size(), setup_failure(error));
  } catch (const std::exception& error) {
    verdicts.assign(places.size(), failure(Cause::setup, error.what()));
  }
  const double seconds = run_time() - begun;

  lock.lock();
  if (displaced) take_stock(place.site);
  if (displaced || (short_of_room && wait_out_shortage(lock))) {
    verdicts.assign(places.size(), std::nullopt);
  } else if (tests_[index].as_case) {
    batcher_->learn(index, verdicts, seconds);
  } else if (Outcome& outcome = verdicts.front()->outcome; outcome.seconds == 0) {
    outcome.seconds = seconds;
  }
  if (!displaced && !short_of_room) waits_alone_ = 0;
  settle(places, place, std::move(verdicts), start);
  --running_;
}

// A test that it relies on, and that has failed in this round. One that will run again comes last.
std::optional<std::size_t> Scheduler::blocker_of(std::size_t index) const {
  std::optional<std::size_t> blocker;
  for (const std::size_t other : tied_.of(index, &Ties::relies_on)) {
    if (failed_[other] && (!blocker || open_.contains(*blocker))) blocker = other;
  }
  return blocker && core_keys.skip.of(tests_[index]).empty() ? blocker : std::nullopt;
}

Verdict Scheduler::blocked_verdict(std::size_t index, std::size_t blocker) const {
  Verdict verdict =
      failure(Cause::setup, fmt::format("it did not run, since {} failed to set up its fixture",
                                        tests_[blocker].id.text()));
  verdict.spoils_retries = true;
  apply_ignore(tests_[index], verdict);
  return verdict;
}

// False if there is nothing left to wait for.
bool Scheduler::wait_out_shortage(std::unique_lock<std::mutex>& lock) {
  set_slots(std::clamp<std::size_t>(running_ - 1, 1, jobs_));
  if (running_ > 1) return true;
  if (++waits_alone_ > patience_in_shortage) return false;
  lock.unlock();
  std::this_thread::sleep_for(tick_interval);
  lock.lock();
  return true;
}

void Scheduler::end_attempt(std::size_t index, Verdict verdict, const Start& start) {
  const Purpose purpose = std::exchange(purposes_[index], Purpose::none);
  Outcome& outcome = verdict.outcome;
  outcome.started = start.time;
  complete_traits(verdict, tests_[index].settings->root);
  if (baselines_ != nullptr) apply_baseline(baselines_->about(tests_[index]), verdict);
  if (outcome.status == Status::not_run && stop_.stop_requested() && !cut_short_.empty())
    outcome.message = cut_short_;
  if (verdict.stops_run) stop_for("another test bailed out");
  const bool comes_again = verdict.stranded && executor_.deserves_another_round();
  failed_[index] = !comes_again && outcome.status != Status::pass &&
                   outcome.status != Status::skip && outcome.cause != Cause::known_bug_fixed;
  if (purpose == Purpose::prerequisite) {
    if (outcome.status == Status::fail && !has_failed_[index]) relapses_[index] = outcome.message;
    return;
  }
  if (std::string relapse = relapse_around(index);
      !relapse.empty() && !comes_again && outcome.status != Status::not_run)
    verdict = failure(Cause::setup, std::move(relapse));
  if (comes_again) {
    stranded_.push_back(index);
  } else if (purpose == Purpose::second_look) {
    verdict.differences.clear();
    second_looks_[index] = std::move(verdict);
  } else {
    add_to_series(index, std::move(verdict), start);
  }
}

// A test that runs again only for another's sake has its result out already. So if it fails now,
// the other's attempt fails in its place.
std::string Scheduler::relapse_around(std::size_t index) const {
  for (const auto& [other, message] : relapses_) {
    const std::size_t family = serial_family_of(tests_[other]);
    if (is_earlier_stage(tests_[other], tests_[index]) ||
        (family != 0 && family == serial_family_of(tests_[index])))
      return fmt::format("{} failed when it ran again with this test: {}", label(tests_[other]),
                         message);
  }
  return {};
}

// A test that may never have met others gets a retry alone, unless it had that chance already.
Series Scheduler::new_series(std::size_t index, const Start& start) const {
  const Ties* ties = tests_[index].ties.get();
  const bool disturbed = ties != nullptr && ties->used_to_be_alone && !options_.jobs_given &&
                         !tests_[index].as_case &&
                         !(was_alone(start) && (ties->alone || start.number == index + 1));
  return {tests_[index], options_, disturbed ? 1U : 0U};
}

// A test that will run again, and that this one relies on, or has cleaned up after.
std::optional<std::size_t> Scheduler::retry_awaited_by(std::size_t index,
                                                       const Verdict& verdict) const {
  if (options_.repeat != 1 || open_.empty()) return std::nullopt;
  if (const auto blocker = blocker_of(index); blocker && open_.contains(*blocker)) return blocker;
  if (verdict.outcome.status != Status::pass) return std::nullopt;
  for (const std::size_t other : tied_.of(index, &Ties::after)) {
    if (open_.contains(other) && std::ranges::count(tied_.of(other, &Ties::brings), index) != 0)
      return other;
  }
  return std::nullopt;
}

void Scheduler::add_to_series(std::size_t index, Verdict verdict, const Start& start) {
  auto open = open_.extract(index);
  if (open && verdict.outcome.status == Status::not_run && cut_short_.empty())
    cut_short_ = verdict.outcome.message;
  Series series = open ? std::move(open.mapped()) : new_series(index, start);
  if (const std::optional<std::size_t> other = retry_awaited_by(index, verdict)) {
    events_.publish(AttemptEnded{index, verdict});
    series.wait_for(open_.at(*other), std::move(verdict));
    open_.emplace(index, std::move(series));
    return;
  }
  const bool last = series.ends_with(verdict);
  if (!last) events_.publish(AttemptEnded{index, verdict});
  series.add(std::move(verdict), was_alone(start));
  if (last) return finish(index, std::move(series));
  open_.emplace(index, std::move(series));
}

void Scheduler::finish(std::size_t index, Series&& series) {
  Verdict verdict = std::move(series).summed_up(reason_to_stop());
  Outcome& outcome = verdict.outcome;
  has_failed_[index] = outcome.status == Status::fail;
  if (!pasts_.empty()) outcome.trend = trend_of(pasts_[index], outcome);
  if (options_.fail_fast && outcome.status == Status::fail) stop_for("stopped by --fail-fast");
  events_.publish(TestFinished{index, std::move(verdict)});
}

void Scheduler::stop_for(std::string_view reason) {
  if (stop_.request_stop()) cut_short_ = reason;
}

std::string_view Scheduler::reason_to_stop() const {
  return cut_short_.empty() ? std::string_view("the run was interrupted") : cut_short_;
}

}  // namespace assay
