#include "run/dispatcher.hpp"

#include <algorithm>
#include <condition_variable>
#include <thread>

#include "sys/clock.hpp"
#include "sys/machine.hpp"

namespace assay {
namespace {

constexpr std::chrono::milliseconds tick_interval(100);
// Ticks for which a test waits, with no other running, for the machine to have room for it.
constexpr int patience_in_shortage = 50;

class Dispatch {
 public:
  Dispatch(std::size_t count, Executor& executor, const Listener& listener,
           const DispatchOptions& options)
      : executor_(executor),
        listener_(listener),
        options_(options),
        jobs_(std::min(options.jobs, most_parallel_tests())),
        queue_(executor.sites()),
        finished_(count),
        slots_(jobs_) {
    for (std::size_t place = 0; place < count; ++place) {
      Needs needs = executor.needs(test_at(place));
      if (options.one_at_a_time) needs.locks.emplace_back("turn");
      queue_.add(needs);
    }
    for (std::size_t site = 0; site < executor.sites(); ++site) take_stock(site);
    queue_.start();
  }

  void run() {
    const std::stop_callback forward(options_.stop, [this] { stop_.request_stop(); });
    std::unique_lock lock(mutex_);
    workers_.emplace_back([this] { work(); });
    while (!all_done_.wait_for(lock, tick_interval, [this] { return done_; })) {
      listener_(Tick{});
      if (slots_ < jobs_) set_slots(slots_ + 1);  // see whether a shortage is over
    }
    lock.unlock();
    workers_.clear();
    Verdict rest = verdict_of(Status::not_run,
                              stop_reason_.empty() ? "the run was interrupted" : stop_reason_);
    rest.stranded = !stop_.stop_requested();
    if (rest.stranded) rest.outcome.message = "no worker is left that could run it";
    for (std::size_t i = 0; i < finished_.size(); ++i) {
      if (!finished_[i]) listener_(TestFinished{i, rest});
    }
  }

 private:
  // The queue knows a test by its place in the order.
  std::size_t test_at(std::size_t place) const {
    return options_.order.empty() ? place : options_.order[place];
  }

  void take_stock(std::size_t site) {
    Counts counts = executor_.capacities(site);
    counts.try_emplace(cpu_resource, slots_);
    queue_.set_capacities(site, counts);
  }

  // Only this machine runs short: a worker sees to its own.
  void set_slots(std::size_t slots) {
    slots_ = slots;
    take_stock(0);
  }

  void work() {
    std::unique_lock lock(mutex_);
    while (!done_) {
      if (const auto place = stop_.stop_requested() ? std::nullopt : queue_.take()) {
        if (queue_.can_take()) call_for_help();
        run_test(*place, lock);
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

  void call_for_help() {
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

  void run_test(Placement place, std::unique_lock<std::mutex>& lock) {
    const std::size_t test = test_at(place.test);
    ++running_;
    listener_(TestStarted{test});
    lock.unlock();
    const double start = run_time();
    Verdict verdict;
    bool short_of_room = false;
    bool displaced = false;
    try {
      verdict = executor_.execute({test, place.site}, stop_.get_token());
    } catch (const Displaced&) {
      displaced = true;
    } catch (const Shortage& error) {
      short_of_room = true;
      verdict = setup_failure(error);
    } catch (const Error& error) {
      verdict = setup_failure(error);
    } catch (const std::exception& error) {
      verdict = failure(Cause::setup, error.what());
    }
    if (verdict.outcome.seconds == 0) verdict.outcome.seconds = run_time() - start;
    lock.lock();

    if (displaced) take_stock(place.site);
    if (displaced || (short_of_room && wait_for_room(lock))) {
      queue_.put_back(place);
    } else {
      if (!short_of_room) waits_alone_ = 0;
      queue_.finish(place);
      finish(test, std::move(verdict));
    }
    --running_;
  }

  // False if there is nothing left to wait for.
  bool wait_for_room(std::unique_lock<std::mutex>& lock) {
    set_slots(std::clamp<std::size_t>(running_ - 1, 1, jobs_));
    if (running_ > 1) return true;
    if (++waits_alone_ > patience_in_shortage) return false;
    lock.unlock();
    std::this_thread::sleep_for(tick_interval);
    lock.lock();
    return true;
  }

  void finish(std::size_t test, Verdict verdict) {
    const std::string_view reason = reason_to_stop(verdict, options_.fail_fast);
    if (!reason.empty() && stop_.request_stop()) stop_reason_ = reason;
    finished_[test] = true;
    listener_(TestFinished{test, std::move(verdict)});
  }

  Executor& executor_;
  const Listener& listener_;
  const DispatchOptions& options_;
  const std::size_t jobs_;
  std::stop_source stop_;

  std::mutex mutex_;  // guards all below, and keeps events apart
  Queue queue_;
  std::vector<bool> finished_;
  std::string stop_reason_;
  std::size_t slots_ = 0;
  std::size_t running_ = 0;
  std::size_t idle_ = 0;
  int waits_alone_ = 0;
  bool done_ = false;
  std::condition_variable work_ready_;
  std::condition_variable all_done_;
  std::vector<std::jthread> workers_;
};

}  // namespace

std::string_view reason_to_stop(const Verdict& verdict, bool fail_fast) {
  if (verdict.stops_run) return "another test bailed out";
  return fail_fast && verdict.outcome.status == Status::fail ? "stopped by --fail-fast" : "";
}

void dispatch(std::size_t count, Executor& executor, const Listener& listener,
              const DispatchOptions& options) {
  Dispatch(count, executor, listener, options).run();
}

}  // namespace assay
