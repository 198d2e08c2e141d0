#include "workflow/session.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "report/json_report.hpp"
#include "report/report_file.hpp"
#include "report/terminal_report.hpp"
#include "store/journal.hpp"
#include "store/state_folder.hpp"
#include "suite/target.hpp"
#include "sys/supervisor.hpp"
#include "workflow/stability.hpp"

namespace assay {
namespace {

std::string command_on(const Test& test, std::string_view command, std::string_view flags) {
  return fmt::format("assay {}{}{}{} {}", command, flags, test.variant.empty() ? "" : " --variant ",
                     test.variant, shell_quote(argument_for(test)));
}

class Session {
 public:
  Session(std::span<const Test> tests, const SessionOptions& options)
      : tests_(tests),
        options_(options),
        folder_(options.state_folder),
        page_(options.json == "-" ? STDERR_FILENO : STDOUT_FILENO),
        terminal_(options.report
                      ? options.report(terminal_options())
                      : std::make_unique<TerminalReport>(page_, tests, terminal_options())),
        journal_(folder_.results_file(), tests),
        outcomes_(tests.size()) {
    if (!folder_.warning().empty()) warn(folder_.warning());
  }

  int run() {
    {
      LocalExecutor executor(tests_, execution_options(), supervisor_.stop_token());
      dispatch(
          tests_.size(), executor, [this](const Event& event) { on(event); }, dispatch_options());
    }
    terminal_->end_of_tests();
    if (!journal_.flush()) warn("the results could not all be stored; is the disk full?");
    if (options_.accept && supervisor_.interruption() == 0) accept_failures(*options_.accept);

    const Tally tally = tally_of(outcomes_);
    if (tally[Status::fail] != 0) folder_.keep();
    terminal_->summarise(outcomes_);
    if (!options_.json.empty()) write_report(options_.json, run_json(tests_, outcomes_));
    if (supervisor_.interruption() != 0) return 128 + supervisor_.interruption();
    return static_cast<int>(
        std::min<std::size_t>(tally.unwell(), options_.exit_with_count ? 255 : 1));
  }

 private:
  TerminalOptions terminal_options() const {
    const bool can_accept_later = !options_.accept && folder_.warning().empty();
    return {options_.verbose, options_.interactive,
            [this](const Test& test) { return command_on(test, "run", options_.rerun_flags); },
            [this, can_accept_later](const Test& test) {
              return can_accept_later ? command_on(test, "accept", options_.accept_flags) : "";
            }};
  }

  ExecutionOptions execution_options() const {
    ExecutionOptions execution{.run_folder = folder_.path(),
                               .state_folder = options_.state_folder,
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

  void on(const Event& event) {
    terminal_->on(event);
    journal_.on(event);
    const auto* finished = std::get_if<TestFinished>(&event);
    if (finished == nullptr) return;
    const Verdict& verdict = finished->verdict;
    outcomes_[finished->index] = verdict.outcome;
    if (options_.accept) {
      results_.resize(tests_.size());
      results_[finished->index] = {tests_[finished->index],
                                   {.outcome = verdict.outcome,
                                    .recordings = verdict.recordings,
                                    .unacceptable = verdict.unacceptable}};
    }
  }

  // A test whose output is accepted is reported as it will be from now on.
  void accept_failures(AcceptAs as) {
    std::vector<const Result*> failures;
    for (const Result& result : results_) {
      if (result.verdict.outcome.status == Status::fail) failures.push_back(&result);
    }
    if (failures.empty()) return;
    std::vector<Decision> decisions = decide(failures, results_, as);
    refuse_unstable(decisions, tests_, execution_options(), dispatch_options(), page_);
    if (supervisor_.interruption() != 0) return;
    carry_out(decisions, false, page_);
    page_.line();
    for (const Decision& decision : decisions) {
      if (!decision.refusal.empty()) continue;
      Outcome& outcome = outcomes_[decision.result - results_.data()];
      outcome = {decision.plan.status, Cause::none, "accepted", outcome.seconds, outcome.checks};
    }
  }

  std::span<const Test> tests_;
  const SessionOptions& options_;
  Supervisor supervisor_{Supervisor::Leftovers::end};
  RunFolder folder_;
  Page page_;
  std::unique_ptr<RunReport> terminal_;
  Journal journal_;
  std::vector<Outcome> outcomes_;
  std::vector<Result> results_;  // only for --accept
};

}  // namespace

int run_session(std::span<const Test> tests, const SessionOptions& options) {
  if (!options.json.empty()) check_report_path(options.json);
  return Session(tests, options).run();
}

}  // namespace assay
