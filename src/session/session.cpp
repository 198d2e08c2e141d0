#include "session/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "accept/acceptor.hpp"
#include "accept/stability.hpp"
#include "cluster/remote_executor.hpp"
#include "report/event_log.hpp"
#include "report/terminal_report.hpp"
#include "run/local_executor.hpp"
#include "run/order.hpp"
#include "run/rounds.hpp"
#include "store/recorder.hpp"
#include "sys/clock.hpp"
#include "sys/supervisor.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

RunInfo starting_now() { return {.started = unix_time(), .command = own_command_line()}; }

class Session {
 public:
  Session(std::vector<Test> tests, const SessionOptions& options)
      : run_{.info = starting_now(), .tests = std::move(tests), .shard = options.shard},
        options_(options),
        recorder_(
            options.state_folder, options.retention, run_,
            [root = run_.tests.front().settings->root] { return revision_of(root); }, warn),
        page_(options.reports.terminal_fd()),
        terminal_(options.report
                      ? options.report(terminal_options())
                      : std::make_unique<TerminalReport>(page_, run_.tests, terminal_options())) {
    run_.outcomes.resize(run_.tests.size());
    if (!options.reports.events.empty()) events_.emplace(options.reports.events, run_);
  }

  int run() {
    if (options_.workers.given()) start_workers();
    const std::size_t last_attempt = run_tests();
    terminal_->end_of_tests();
    const bool interrupted = supervisor_.interruption() != 0;
    const double seconds = run_time() - start_;
    if (options_.accept && !interrupted) accept_failures(*options_.accept, last_attempt + 1);
    run_.info = recorder_.finish(interrupted ? RunState::interrupted : RunState::complete, seconds);

    workers_.reset();
    const Tally tally = tally_of(run_.outcomes);
    if (tally[Status::fail] != 0) recorder_.folder().keep();
    if (options_.shuffle)
      page_.line(fmt::format("shuffled: --shuffle={}", *options_.shuffle), Ink::dim);
    const std::size_t unwanted_skips = judge_skips(tally);
    terminal_->summarise(run_.outcomes);
    write_reports(options_.reports, run_, options_.state_folder, terminal_options().next);
    if (events_) events_->finish();
    if (supervisor_.interruption() != 0) return exit_code_after(supervisor_.interruption());
    return static_cast<int>(
        std::min<std::size_t>(tally.unwell() + unwanted_skips, options_.exit_with_count ? 255 : 1));
  }

 private:
  // Returns how many of them fail the run.
  std::size_t judge_skips(const Tally& tally) {
    const std::size_t skips = tally[Status::skip];
    if (skips != 0 && options_.fail_on_skip) {
      page_.put("the run fails: ", Ink::red)
          .line(fmt::format("{} skipped, with --fail-on-skip", count_of(skips, "test")));
      return skips;
    }
    if (skips == tally.total())
      warn("every test was skipped, so nothing was tested; --fail-on-skip makes that a failure");
    return 0;
  }

  void start_workers() {
    workers_.emplace(
        options_.workers,
        cluster::Folders{run_.tests.front().settings->root, options_.state_folder,
                         recorder_.folder().path()},
        supervisor_.stop_token(),
        [](std::string_view text) { Page(STDERR_FILENO).line(text, Ink::dim); }, warn);
  }

  std::unique_ptr<Executor> executor_for(std::span<const Test> tests, std::size_t attempt) {
    if (!workers_)
      return std::make_unique<LocalExecutor>(tests, execution_options(attempt),
                                             supervisor_.stop_token());
    return std::make_unique<cluster::RemoteExecutor>(*workers_, tests, attempt, options_.verbose,
                                                     supervisor_.stop_token());
  }

  std::size_t run_tests() {
    DispatchOptions dispatching = dispatch_options();
    if (options_.shuffle) {
      dispatching.order = shuffled_order(run_.tests.size(), *options_.shuffle);
    } else if (!options_.in_order && !options_.interactive) {
      dispatching.order = order_by_past(recorder_.pasts());
    }
    return run_in_rounds(
        run_.tests, options_.repeat, std::bind_front(&Session::executor_for, this),
        [this](Event event) { on(event); }, dispatching);
  }

  TerminalOptions terminal_options() const {
    const bool can_accept_later = !options_.accept && recorder_.stores();
    return {options_.verbose, options_.interactive,
            next_steps(run_, options_.state_folder, options_.rerun_flags,
                       can_accept_later ? std::optional(options_.accept_flags) : std::nullopt)};
  }

  ExecutionOptions execution_options(std::size_t attempt) {
    ExecutionOptions execution{.run_folder = recorder_.folder().path(),
                               .state_folder = options_.state_folder,
                               .attempt = attempt,
                               .keep_output = options_.verbose && !options_.interactive,
                               .show_windows = options_.show_windows || options_.interactive,
                               .warn = warn};
    if (options_.interactive) {
      execution.interactive = [fd = page_.fd()](std::string_view bytes) {
        Page(fd).put_stream(bytes);
      };
    }
    return execution;
  }

  DispatchOptions dispatch_options() const {
    return {options_.interactive ? 1 : options_.jobs, options_.fail_fast, supervisor_.stop_token()};
  }

  void on(Event& event) {
    if (auto* finished = std::get_if<TestFinished>(&event))
      keep(finished->index, finished->verdict);
    terminal_->on(event);
    recorder_.on(event);
    if (events_) events_->on(event);
  }

  void keep(std::size_t index, Verdict& verdict) {
    if (recorder_.stores())
      verdict.outcome.trend = trend_of(recorder_.pasts()[index], verdict.outcome);
    run_.outcomes[index] = verdict.outcome;
    if (keeps_details_) run_.keep_details(index, verdict);
    if (!options_.accept) return;
    results_.resize(run_.tests.size());
    results_[index] = {run_.tests[index],
                       {.outcome = verdict.outcome,
                        .recordings = verdict.recordings,
                        .unacceptable = verdict.unacceptable,
                        .doubt = verdict.doubt}};
  }

  // A test whose output is accepted is reported as it will be from now on.
  void accept_failures(AcceptAs as, std::size_t attempt) {
    std::vector<const Result*> failures;
    for (const Result& result : results_) {
      if (result.verdict.outcome.status == Status::fail) failures.push_back(&result);
    }
    if (failures.empty()) return;
    const auto executor = [&](std::span<const Test> tests) { return executor_for(tests, attempt); };
    const auto unstable = find_unstable(results_, as, executor, dispatch_options(), page_);
    sort_for_accepting(failures);
    Acceptor acceptor(results_, {options_.state_folder, options_.force}, page_);
    for (const Result* result : failures) {
      if (supervisor_.interruption() != 0) return;
      if (const auto found = unstable.find(result); found != unstable.end()) {
        acceptor.refuse(*result, found->second);
      } else if (const std::optional<Status> status = acceptor.accept(*result, as)) {
        record_accepted(result - results_.data(), *status);
      }
    }
    page_.line();
  }

  void record_accepted(std::size_t index, Status status) {
    Outcome& outcome = run_.outcomes[index];
    outcome = {.status = status,
               .message = std::string(accepted_message),
               .seconds = outcome.seconds,
               .checks = outcome.checks,
               .started = outcome.started,
               .node = outcome.node};
    run_.details.erase(index);
    Verdict stored{outcome};
    for (const Recording& recording : results_[index].verdict.recordings)
      stored.recordings.push_back({recording.name, recording.reference});
    recorder_.on(TestFinished{index, std::move(stored)});
    if (events_) events_->accepted(index);
  }

  RunResults run_;
  const SessionOptions& options_;
  const double start_ = run_time();
  Supervisor supervisor_{Supervisor::Leftovers::end};
  Recorder recorder_;
  Page page_;
  std::unique_ptr<RunReport> terminal_;
  std::optional<cluster::Cluster> workers_;
  std::optional<EventLog> events_;
  const bool keeps_details_ = options_.reports.need_details() || options_.shard;
  std::vector<Result> results_;  // only for --accept
};

}  // namespace

int run_session(std::vector<Test> tests, const SessionOptions& options) {
  check_reports(options.reports);
  if (!tests.empty()) return Session(std::move(tests), options).run();
  RunResults nothing{.info = starting_now(), .shard = options.shard};
  nothing.info.state = RunState::complete;
  write_reports(options.reports, nothing, options.state_folder, {});
  if (!options.reports.events.empty()) EventLog(options.reports.events, nothing).finish();
  return 0;
}

}  // namespace assay
