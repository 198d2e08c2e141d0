#include "session/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "accept/during_run.hpp"
#include "cluster/remote_executor.hpp"
#include "report/event_log.hpp"
#include "report/terminal_report.hpp"
#include "run/local_executor.hpp"
#include "run/order.hpp"
#include "store/recorder.hpp"
#include "sys/clock.hpp"
#include "sys/supervisor.hpp"
#include "vcs/checkout.hpp"

namespace assay {
namespace {

RunInfo starting_now(const SessionOptions& options) {
  return {.started = unix_time(), .command = own_command_line(), .unaffected = options.unaffected};
}

class Session {
 public:
  Session(std::vector<Test> tests, const SessionOptions& options)
      : run_{.info = starting_now(options), .tests = std::move(tests), .shard = options.shard},
        options_(options),
        baselines_(run_.tests, warn),
        tracing_(options.tracing.states == nullptr
                     ? nullptr
                     : std::make_unique<Tracing>(run_.tests, options.tracing.untraced,
                                                 *options.tracing.states, note)),
        recorder_(
            options.run.state_folder, options.retention, run_,
            [root = run_.tests.front().settings->root] { return revision_of(root); }, warn),
        page_(options.reports.terminal_fd()),
        // An interactive test's output must follow the line that names the test.
        events_(options.run.interactive ? 0 : EventStream::usual_room) {
    subscribe_terminal();
    if (!options.reports.events.empty()) {
      log_.emplace(options.reports.events, run_.tests);
      events_.subscribe([this](const Event& event) { log_->on(event); });
    }
    if (options.accept)
      acceptor_.emplace(run_.tests, *options.accept,
                        AcceptOptions{options.run.state_folder, options.force});
    events_.subscribe(
        [this, details = options.reports.need_details() || options.shard](const Event& event) {
          add_event(run_, event, details);
          recorder_.on(event);
          if (acceptor_) acceptor_->on(event);
        });
  }

  int run() {
    run_tests();
    close_stations();
    const Tally tally = tally_of(run_.outcomes);
    if (tally[Status::fail] != 0) recorder_.folder().keep();
    if (options_.shuffle)
      page_.line(fmt::format("shuffled: --shuffle={}", *options_.shuffle), Ink::dim);
    for (const std::string& message : baselines_.gone(run_.tests, options_.reach)) warn(message);
    const std::size_t unwanted_skips = judge_skips(tally);
    if (tracing_ && options_.tracing.conclude(run_, tracing_->traces(), page_)) return 0;
    terminal_->summarise(run_.outcomes);
    const std::string& state_folder = options_.run.state_folder;
    write_reports(options_.reports, run_, state_folder,
                  next_steps(run_, state_folder, options_.rerun_flags, accept_flags()));
    if (log_) log_->finish();
    if (supervisor_.interruption() != 0) return exit_code_after(supervisor_.interruption());
    return static_cast<int>(
        std::min<std::size_t>(tally.unwell() + unwanted_skips, options_.exit_with_count ? 255 : 1));
  }

 private:
  // Nothing if `assay accept` would have nothing to do, or no stored run to do it with.
  std::optional<std::string> accept_flags() const {
    return !options_.accept && recorder_.stores() ? std::optional(options_.accept_flags)
                                                  : std::nullopt;
  }

  void subscribe_terminal() {
    const auto offers = std::make_shared<AcceptOffers>(run_.tests, options_.run.state_folder);
    const TerminalOptions view{options_.run,
                               next_steps(offers, options_.rerun_flags, accept_flags()),
                               recorder_.pasts(), options_.unaffected};
    terminal_ = options_.report ? options_.report(view)
                                : std::make_unique<TerminalReport>(page_, run_.tests, view);
    events_.subscribe([this, offers](const Event& event) {
      if (const auto* finished = std::get_if<TestFinished>(&event))
        offers->note(run_.tests[finished->index], finished->verdict.outcome.status);
      terminal_->on(event);
    });
  }

  void run_tests() {
    std::optional<cluster::Cluster> workers;
    const std::unique_ptr<Executor> executor =
        options_.workers.given() ? remote_executor(workers) : local_executor();
    Scheduler scheduler(run_.tests, *executor, events_, options_.run, supervisor_.stop_token());
    scheduler.judge_by(baselines_);
    if (!options_.workers.given()) scheduler.share_slots_through(options_.job_server);
    scheduler.run(order(), recorder_.stores() ? recorder_.pasts() : std::span<const Past>());
    const bool interrupted = supervisor_.interruption() != 0;
    const double seconds = run_time() - start_;
    events_.drain();
    terminal_->end_of_tests();
    if (acceptor_ && !interrupted)
      acceptor_->accept_failures(scheduler, events_, page_, supervisor_.stop_token());
    events_.drain();
    events_.publish(RunEnded{
        recorder_.finish(interrupted ? RunState::interrupted : RunState::complete, seconds)});
    events_.drain();
  }

  std::vector<std::size_t> order() const {
    if (options_.shuffle) return shuffled_order(run_.tests.size(), *options_.shuffle);
    if (options_.in_order || options_.run.interactive) return {};
    std::vector<std::size_t> order = order_by_past(recorder_.pasts());
    heed_harnesses(run_.tests, options_.run.jobs, order);
    return order;
  }

  std::unique_ptr<Executor> local_executor() {
    RunnerSetup setup{options_.run, recorder_.folder().path(), warn};
    setup.tracing = tracing_.get();
    if (options_.run.interactive)
      setup.echo = [fd = page_.fd()](std::string_view bytes) { Page(fd).put_stream(bytes); };
    return std::make_unique<LocalExecutor>(run_.tests, std::move(setup), supervisor_.stop_token());
  }

  std::unique_ptr<Executor> remote_executor(std::optional<cluster::Cluster>& workers) {
    workers.emplace(
        options_.workers,
        cluster::SharedRun{run_.tests.front().settings->root, recorder_.folder().path(),
                           options_.run},
        supervisor_.stop_token(),
        [](std::string_view text) { Page(STDERR_FILENO).line(text, Ink::dim); }, warn);
    return std::make_unique<cluster::RemoteExecutor>(*workers, run_.tests,
                                                     supervisor_.stop_token());
  }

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

  RunResults run_;  // but for its tests, it is made of the events
  const SessionOptions& options_;
  const Baselines baselines_;
  const std::unique_ptr<Tracing>
      tracing_;  // it serves what tests leave, until the supervisor ends that
  const double start_ = run_time();
  Supervisor supervisor_{Supervisor::Leftovers::end};
  Recorder recorder_;
  Page page_;
  std::unique_ptr<RunReport> terminal_;
  std::optional<EventLog> log_;
  std::optional<RunAcceptor> acceptor_;
  EventStream events_;  // last, so that its threads end before their listeners do
};

}  // namespace

int run_session(std::vector<Test> tests, const SessionOptions& options) {
  check_reports(options.reports);
  require_runnable(tests, options.run, options.workers.given());
  if (!tests.empty()) return Session(std::move(tests), options).run();
  RunResults nothing{.info = starting_now(options), .shard = options.shard};
  nothing.info.state = RunState::complete;
  write_reports(options.reports, nothing, options.run.state_folder, {});
  if (options.reports.events.empty()) return 0;
  EventLog log(options.reports.events, {});
  log.on(RunEnded{nothing.info});
  log.finish();
  return 0;
}

}  // namespace assay
