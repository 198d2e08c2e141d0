#include "run/rounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/stages.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

// A test that is to run again.
struct Series {
  Verdict verdict;  // of its first failure, else of its latest attempt
  std::size_t attempts = 0;
  std::size_t failures = 0;
  bool failed_alone = false;
  std::set<Cause> other_causes;
};

class Rounds {
 public:
  Rounds(std::span<const Test> tests, std::size_t repeat, const MakeExecutor& make_executor,
         const Listener& listener, const DispatchOptions& options)
      : tests_(tests),
        repeat_(repeat),
        make_executor_(make_executor),
        listener_(listener),
        options_(options),
        starts_(tests.size()) {}

  std::size_t run() {
    run_round(tests_, {}, options_);
    run_stranded(false);
    for (std::size_t round = 1; !open_.empty() && !stopping(); ++round) {
      // The last retry runs alone, to tell a test that fails from one that is disturbed.
      const auto is_last = [&](std::size_t index) {
        return repeat_ == 1 && core_keys.retries.of(tests_[index]) == round;
      };
      run_again([&](std::size_t index) { return !is_last(index); }, false);
      run_again(is_last, true);
    }
    for (auto& [index, series] : open_) listener_(TestFinished{index, summed_up(series)});
    return attempt_;
  }

 private:
  struct Start {
    double time = 0;
    std::size_t number = 0;  // 0 if it is not running
    bool crowded = false;
  };

  bool stopping() const { return stop_.stop_requested() || options_.stop.stop_requested(); }

  void run_again(const std::function<bool(std::size_t)>& is_due, bool alone) {
    due_.assign(tests_.size(), false);
    for (const auto& [index, series] : open_) due_[index] = is_due(index);
    run_due(alone);
    run_stranded(alone);
  }

  // A fixture's tests stay with its worker. If that is lost, they start afresh on another.
  void run_stranded(bool alone) {
    while (!stranded_.empty()) {
      due_.assign(tests_.size(), false);
      std::map<std::size_t, Verdict> waiting = std::exchange(stranded_, {});
      for (const auto& [index, verdict] : waiting) due_[index] = true;
      if (run_due(alone)) continue;
      for (auto& [index, verdict] : waiting) on_finished(index, std::move(verdict));
    }
  }

  // False if no round took place.
  bool run_due(bool alone) {
    std::vector<bool> chosen = due_;
    choose_earlier_stages(tests_, chosen);
    std::vector<Test> tests;
    std::vector<std::size_t> indexes;
    std::vector<std::size_t> places(tests_.size());
    for (std::size_t index = 0; index < tests_.size(); ++index) {
      if (!chosen[index]) continue;
      places[index] = tests.size();
      tests.push_back(tests_[index]);
      indexes.push_back(index);
    }
    if (tests.empty() || stopping()) return false;
    DispatchOptions options = options_;
    options.one_at_a_time = alone;
    std::erase_if(options.order, [&](std::size_t index) { return !chosen[index]; });
    for (std::size_t& index : options.order) index = places[index];
    try {
      run_round(tests, indexes, std::move(options));
      return true;
    } catch (const Error& error) {
      cut_short_ = error.what();
      stop_.request_stop();
      return false;
    }
  }

  // `indexes` are those of `tests` in the whole run; empty if they are the whole run.
  void run_round(std::span<const Test> tests, std::span<const std::size_t> indexes,
                 DispatchOptions options) {
    const std::unique_ptr<Executor> executor = make_executor_(tests, ++attempt_);
    const auto forward = [&](const Event& event) {
      const auto index_of = [&](std::size_t own) { return indexes.empty() ? own : indexes[own]; };
      if (const auto* started = std::get_if<TestStarted>(&event)) {
        on_started(index_of(started->index));
      } else if (const auto* finished = std::get_if<TestFinished>(&event)) {
        const std::size_t index = index_of(finished->index);
        if (finished->verdict.stranded && is_due(index) && executor->deserves_successor()) {
          stranded_[index] = finished->verdict;
        } else {
          on_finished(index, finished->verdict);
        }
      } else {
        listener_(event);
      }
    };
    options.fail_fast = false;  // only a failure that will not be retried may stop the run
    const std::stop_callback pass_on(options_.stop, [this] { stop_.request_stop(); });
    options.stop = stop_.get_token();
    dispatch(tests.size(), *executor, forward, options);
  }

  bool is_due(std::size_t index) const { return due_.empty() || due_[index]; }

  void on_started(std::size_t index) {
    if (starts_[index].number == 0) ++running_;  // else it was put back, and starts again
    starts_[index] = {run_time() - begun_, ++start_count_, running_ > 1};
    if (is_due(index)) listener_(TestStarted{index});
  }

  void on_finished(std::size_t index, Verdict verdict) {
    const Start start = std::exchange(starts_[index], {});
    if (start.number != 0) --running_;
    if (!is_due(index)) return;
    const bool alone = !start.crowded && start.number == start_count_;
    Outcome& outcome = verdict.outcome;
    outcome.started = start.time;
    if (outcome.status == Status::not_run && stop_.stop_requested() && !cut_short_.empty())
      outcome.message = cut_short_;
    stop_for(verdict, false);  // a bail-out is never retried
    const bool failed = outcome.status == Status::fail;
    const std::size_t most = repeat_ > 1 ? repeat_ : 1 + core_keys.retries.of(tests_[index]);
    if (most == 1 || (repeat_ == 1 && !failed && !open_.contains(index))) {
      finish(index, std::move(verdict));
    } else if (open_.contains(index) && !is_judged(outcome.status)) {
      // This attempt says nothing, so those before it decide.
      if (cut_short_.empty() && outcome.status == Status::not_run) cut_short_ = outcome.message;
      close(index);
    } else {
      add_attempt(index, std::move(verdict), most, alone);
    }
  }

  void add_attempt(std::size_t index, Verdict verdict, std::size_t most, bool alone) {
    Series& series = open_[index];
    const Status status = verdict.outcome.status;
    const bool failed = status == Status::fail;
    const bool recovers = repeat_ == 1 && (status == Status::pass || status == Status::known_bug);
    const bool last = ++series.attempts == most || recovers || verdict.stops_run ||
                      verdict.spoils_retries || !is_judged(status) ||
                      (failed && repeat_ > 1 && options_.fail_fast);
    series.failed_alone = series.failed_alone || (failed && alone);
    if (!last) listener_(AttemptEnded{index, verdict});
    if (series.failures == 0) {
      series.verdict = std::move(verdict);
    } else if (failed) {
      add_other_failure(series, std::move(verdict), match_rules(tests_[index]));
    }
    if (failed || status == Status::ignored) ++series.failures;
    if (recovers) mark_flaky(series, alone);
    if (last) close(index);
  }

  // The first failure of each cause is shown.
  static void add_other_failure(Series& series, Verdict later, const MatchRules& rules) {
    Verdict& first = series.verdict;
    const std::string attempt = fmt::format("attempt {}", series.attempts);
    if (can_accept(first) && !can_accept(later))
      first.unacceptable = fmt::format("{} failed otherwise: {}", attempt, later.outcome.message);
    const bool bytes_count =
        rules.scrub.empty() && !rules.tolerance.given() && !rules.regex && !rules.loose_spaces;
    if (bytes_count && first.doubt.empty() &&
        !std::ranges::equal(first.recordings, later.recordings, {}, &Recording::output_fingerprint,
                            &Recording::output_fingerprint))
      first.doubt = attempt + " printed something else";
    const Cause cause = later.outcome.cause;
    if (cause == first.outcome.cause || !series.other_causes.insert(cause).second) return;
    first.outcome.message += fmt::format("; {}: {}", attempt, later.outcome.message);
    if (!later.differences.empty()) first.differences.emplace_back(Heading{attempt});
    std::ranges::move(later.differences, std::back_inserter(first.differences));
  }

  static void mark_flaky(Series& series, bool passed_alone) {
    Outcome& outcome = series.verdict.outcome;
    outcome.status = Status::flaky;
    outcome.cause = Cause::none;
    outcome.message =
        fmt::format("passed on attempt {}; at first: {}", series.attempts, outcome.message);
    if (passed_alone && !series.failed_alone)
      series.verdict.notes.emplace_back("it failed only beside other tests, and passed alone");
  }

  Verdict summed_up(Series& series) const {
    Verdict verdict = std::move(series.verdict);
    Outcome& outcome = verdict.outcome;
    outcome.attempts = series.attempts;
    if (series.attempts > 1) outcome.failed_attempts = series.failures;
    if (outcome.status == Status::fail && series.attempts > 1) {
      outcome.message +=
          fmt::format(" ({} of {} attempts failed)", series.failures, series.attempts);
      if (series.failures < series.attempts)
        verdict.unacceptable = "it did not fail every time that it ran";
    } else if (outcome.status == Status::pass && series.attempts < repeat_) {
      outcome.status = Status::not_run;
      outcome.message =
          fmt::format("it passed {} of the {} times asked for; {}", series.attempts, repeat_,
                      cut_short_.empty() ? "the run was interrupted" : cut_short_);
    }
    return verdict;
  }

  void close(std::size_t index) { finish(index, summed_up(open_.extract(index).mapped())); }

  void finish(std::size_t index, Verdict verdict) {
    stop_for(verdict, options_.fail_fast);
    listener_(TestFinished{index, std::move(verdict)});
  }

  void stop_for(const Verdict& verdict, bool fail_fast) {
    const std::string_view reason = reason_to_stop(verdict, fail_fast);
    if (!reason.empty() && stop_.request_stop()) cut_short_ = reason;
  }

  std::span<const Test> tests_;
  const std::size_t repeat_;
  const MakeExecutor& make_executor_;
  const Listener& listener_;
  const DispatchOptions& options_;
  const double begun_ = run_time();
  std::stop_source stop_;
  std::string cut_short_;  // why the run stops, unless it was interrupted
  std::size_t attempt_ = 0;
  std::vector<bool> due_;  // the others in this round are only its earlier stages; empty: all
  std::map<std::size_t, Series> open_;
  std::map<std::size_t, Verdict> stranded_;
  std::vector<Start> starts_;
  std::size_t start_count_ = 0;
  std::size_t running_ = 0;
};

}  // namespace

std::size_t run_in_rounds(std::span<const Test> tests, std::size_t repeat,
                          const MakeExecutor& make_executor, const Listener& listener,
                          const DispatchOptions& options) {
  return Rounds(tests, repeat, make_executor, listener, options).run();
}

}  // namespace assay
