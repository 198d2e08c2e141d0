// Runs every attempt at a run's tests: the first, retries, repeats, and the second run before
// `accept`. Each attempt that is running has a thread, started when it is needed.
//
// Attempts enter the queue in rounds. A test is in a round at most once, so that an attempt again
// finds what the first found: a fresh fixture, and its prerequisites just done.
#pragma once

#include "baseline/baselines.hpp"
#include "model/history.hpp"
#include "model/prerequisites.hpp"
#include "run/batcher.hpp"
#include "run/event_stream.hpp"
#include "run/executor.hpp"
#include "run/series.hpp"
#include "sys/job_server.hpp"

namespace assay {

class Scheduler {
 public:
  Scheduler(std::span<const Test> tests, Executor& executor, EventStream& events,
            const RunOptions& options, std::stop_token interruption);

  // Each test that takes a CPU slot then also waits for one of make's. It may be null.
  void share_slots_through(const JobServer* server) { job_server_ = server; }

  void judge_by(const Baselines& baselines) { baselines_ = &baselines; }

  // Publishes a result for each test. Once the run stops early, running tests are ended, and they
  // and the rest finish as `not-run`. So do those that no site is left for, which are also
  // stranded. Tests start in `order`, as far as their needs allow. `pasts` gives the results their
  // trends. Either may be empty.
  void run(std::vector<std::size_t> order = {}, std::span<const Past> pasts = {});

  // One more attempt at each of these tests, which is no part of its result and makes no event.
  std::map<std::size_t, Verdict> run_again(const std::set<std::size_t>& tests);

 private:
  // Why a test is in the round.
  enum class Purpose : char { none, result, second_look, prerequisite };

  struct Start {
    double time = 0;
    std::size_t number = 0;  // 0 if it has not started
    bool crowded = false;
  };

  void run_due(std::vector<std::size_t> due, Purpose purpose, bool alone);
  void run_round(bool alone, bool ticks);
  void fill_queue(bool alone);
  void take_stock(std::size_t site);
  void set_slots(std::size_t slots);

  void work();
  void call_for_help();
  void run_attempt(Placement place, std::unique_lock<std::mutex>& lock);
  std::vector<std::size_t> take_batch(Placement place);
  BatchVerdicts execute(std::span<const std::size_t> places, std::size_t site, bool may_run_whole);
  void settle(std::span<const std::size_t> places, Placement first, BatchVerdicts verdicts,
              const Start& start);
  bool wait_out_shortage(std::unique_lock<std::mutex>& lock);

  void end_attempt(std::size_t index, Verdict verdict, const Start& start);
  std::optional<std::size_t> blocker_of(std::size_t index) const;
  Verdict blocked_verdict(std::size_t index, std::size_t blocker) const;
  std::optional<std::size_t> retry_awaited_by(std::size_t index, const Verdict& verdict) const;
  std::string relapse_around(std::size_t index) const;
  Series new_series(std::size_t index, const Start& start) const;
  bool was_alone(const Start& start) const {
    return !start.crowded && start.number == start_count_;
  }
  void add_to_series(std::size_t index, Verdict verdict, const Start& start);
  void finish(std::size_t index, Series&& series);
  void stop_for(std::string_view reason);
  std::string_view reason_to_stop() const;

  std::span<const Test> tests_;
  TiedTests tied_{tests_};
  Executor& executor_;
  const JobServer* job_server_ = nullptr;
  const Baselines* baselines_ = nullptr;
  EventStream& events_;
  const RunOptions& options_;
  std::stop_token interruption_;
  const std::size_t jobs_;
  const double begun_;
  std::vector<std::size_t> order_;
  std::span<const Past> pasts_;
  std::stop_source stop_;
  std::size_t round_ = 0;

  std::mutex mutex_;                    // guards all below during a round
  std::string cut_short_;               // why attempts are missing, unless the run was interrupted
  std::map<std::size_t, Series> open_;  // of the tests that are to run again
  std::vector<std::size_t> stranded_;
  std::map<std::size_t, Verdict> second_looks_;
  std::vector<Purpose> purposes_;  // by test; `none` once its attempt has ended
  std::vector<bool> failed_;       // by test, in this round
  std::vector<bool> has_failed_ = std::vector<bool>(tests_.size());  // by its result
  std::map<std::size_t, std::string> relapses_;  // the failures in this round of those that had not
  std::size_t start_count_ = 0;

  std::vector<std::size_t> queued_;  // the tests, by their places in the queue
  std::optional<Queue> queue_;
  std::optional<Batcher> batcher_;
  std::size_t slots_ = 0;
  std::size_t running_ = 0;
  std::size_t idle_ = 0;
  int waits_alone_ = 0;
  bool done_ = false;
  std::condition_variable work_ready_;
  std::condition_variable all_done_;
  std::vector<std::jthread> workers_;
};

}  // namespace assay
