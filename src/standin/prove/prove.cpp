#include "standin/prove/prove.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "formats/launch.hpp"
#include "formats/script.hpp"
#include "run/scheduler.hpp"
#include "standin/prove/report.hpp"
#include "standin/prove/rules.hpp"
#include "standin/prove/selection.hpp"
#include "sys/process.hpp"
#include "sys/supervisor.hpp"

namespace assay::prove {
namespace {

constexpr int bailed_out = 255;

// Tests share prove's input and process group, and have no timeout.
Command command_for(const std::string& name, const ProveOptions& options) {
  Command command{.env = tap::harness_environment(), .input = "", .foreground = true};
  if (options.verbosity > 0) command.env["HARNESS_IS_VERBOSE"] = command.env["TEST_VERBOSE"] = "1";
  if (!options.exec) {
    tap::set_interpreter(command, name, as_argument(name), options.perl);
  } else if (options.exec->empty()) {
    const ScriptHead head = read_script_head(name);
    const bool plain_text = !head.binary && head.interpreter.empty();
    command.argv = assay::command_for(plain_text ? ScriptHead{.interpreter = "/bin/sh"} : head,
                                      as_argument(name));
  } else {
    command.argv = *options.exec;
    command.argv.push_back(name);
  }
  command.argv.insert(command.argv.end(), options.test_arguments.begin(),
                      options.test_arguments.end());
  return command;
}

Screen screen_for(const ProveOptions& options) {
  Screen screen = screen_of(STDOUT_FILENO);
  screen.live = screen.live && !env_value("HARNESS_NOTTY");
  screen.colour = screen.live && options.colour.value_or(screen.colour);
  return screen;
}

std::size_t longest_name(std::span<const ScheduledFile> jobs) {
  std::size_t longest = 0;
  for (const ScheduledFile& job : jobs) longest = std::max(longest, job.name.size());
  return longest;
}

class Harness final : public Executor {
 public:
  Harness(const ProveOptions& options, std::vector<ScheduledFile> jobs, State& state)
      : options_(options),
        jobs_(std::move(jobs)),
        state_(state),
        page_(STDOUT_FILENO, screen_for(options)),
        report_(options, longest_name(jobs_), page_) {}

  int run() {
    const Stopwatch stopwatch;
    const std::vector<Test> tests(jobs_.size(), Test{.settings = std::make_shared<Settings>()});
    const RunOptions run_options{.jobs = options_.jobs, .fail_fast = true};
    EventStream events;
    events.subscribe([this](const Event& event) { on(event); });
    Scheduler(tests, *this, events, run_options, supervisor_.stop_token()).run();
    events.drain();
    const int signal = supervisor_.interruption();
    if (signal != 0) page_.put_raw("\nTest run interrupted!\n");
    const auto bail = std::ranges::find_if(
        results_, [](const FileResult& result) { return result.bail_out.has_value(); });
    report_.summarise(results_, stopwatch, signal == 0 && bail == results_.end() && error_.empty());
    page_.flush();
    state_.save();
    if (signal != 0) return exit_code_after(signal);
    if (!error_.empty()) throw Error(error_);
    if (bail != results_.end()) {
      const std::string& reason = *bail->bail_out;
      errors_.line("FAILED--Further testing stopped" + (reason.empty() ? "." : ": " + reason));
      return bailed_out;
    }
    return std::ranges::any_of(results_, &FileResult::has_problems) ? 1 : 0;
  }

  Needs needs(std::size_t index) const override { return jobs_[index].needs; }

  // The report is printed from here, so a verdict only tells the scheduler whether to go on.
  Verdict execute(Placement placement, const std::stop_token& stop) override {
    const Stopwatch stopwatch;
    Reading reading{.result = {.name = jobs_[placement.test].name}};
    FileResult& result = reading.result;
    tap::Parser parser([&](std::string_view raw, const tap::Line& line, const tap::Point& point) {
      observe(reading, raw, line, point);
    });
    const Ending ending = read_test(reading, parser, stop);
    if (ending.kind == Ending::Kind::stopped) return verdict_of(Status::not_run);

    tap::Stream stream = parser.finish();
    result.totals = std::move(stream.totals);
    result.totals.ignore_exit = result.totals.ignore_exit || options_.ignore_exit;
    result.bail_out = std::move(stream.bail_out);
    result.wait_status = ending.wait_status;
    if (options_.timer) {
      result.timing =
          fmt::format(" {:8.0f} ms {}", stopwatch.seconds() * 1000, stopwatch.cpu_text());
    }
    Verdict verdict = verdict_of(Status::pass);
    verdict.stops_run = result.bail_out.has_value();
    finish(reading, stopwatch.seconds());
    return verdict;
  }

 private:
  struct Reading {
    FileResult result;
    std::string lines;  // to be shown
    bool opened = false;
  };

  Ending read_test(Reading& reading, tap::Parser& parser, const std::stop_token& stop) {
    const std::string& name = reading.result.name;
    const auto feed = [&](std::string_view bytes) {
      parser.feed(bytes);
      // With one job nothing can interleave, so lines need not wait for the end.
      if (options_.jobs == 1 && !reading.lines.empty() &&
          (page_.screen().live || reading.lines.size() > mebibyte)) {
        const std::scoped_lock lock(mutex_);
        show_lines(reading);
        page_.flush();
      }
    };
    if (!options_.exec && ends_with_nocase(name, ".tap")) {
      Content::of_file(name).copy_to(feed);
      return {};
    }
    Streams streams{.out = feed, .expects_more = [&] { return parser.short_of_plan(); }};
    if (!options_.merge) {
      streams.err = [this](std::string_view bytes) {
        const std::scoped_lock lock(mutex_);
        page_.flush();
        errors_.put_stream(bytes);
        errors_.flush();
      };
    }
    return run_piped(
        command_for(name, options_), streams,
        {.stop = stop, .was_interrupted = [this] { return supervisor_.interruption() == SIGINT; }});
  }

  void observe(Reading& reading, std::string_view raw, const tap::Line& line,
               const tap::Point& point) const {
    if (line.kind == tap::Kind::point) {
      if (!point.passed) reading.result.failed.add(point.number);
      if (line.ok && point.directive == tap::Directive::todo) {
        reading.result.todo_passed.add(point.number);
      }
    }
    if (report_.shows(line, point)) reading.lines.append(raw).push_back('\n');
  }

  void show_lines(Reading& reading) {
    if (!std::exchange(reading.opened, true)) {
      report_.open_file(reading.result.name);
      page_.line();
    }
    page_.put_stream(std::exchange(reading.lines, {}));
  }

  void finish(Reading& reading, double seconds) {
    FileResult& result = reading.result;
    const std::scoped_lock lock(mutex_);
    if (result.bail_out) {
      page_.put("Bailout called.  Further testing stopped:  ", Ink::red);
      page_.put_stream(*result.bail_out + "\n");
    }
    if (!reading.lines.empty() && (reading.opened || !result.totals.skip_all)) show_lines(reading);
    if (!reading.opened) report_.open_file(result.name);
    report_.close_file(result, reading.opened);
    const Checks& checks = result.totals.checks;
    state_.observe(result.name, checks.failed + (result.has_problems() ? 1 : 0), checks.todo,
                   seconds);
    results_.push_back(std::move(result));
  }

  // A verdict fails only if the test could not be started, which ends a run of prove.
  void on(const Event& event) {
    const std::scoped_lock lock(mutex_);
    const auto* finished = std::get_if<TestFinished>(&event);
    if (finished != nullptr && finished->verdict.outcome.status == Status::fail) {
      error_ =
          fmt::format("{}: {}", jobs_[finished->index].name, finished->verdict.outcome.message);
    }
    if (std::holds_alternative<Tick>(event)) page_.flush();
  }

  const ProveOptions& options_;
  const std::vector<ScheduledFile> jobs_;
  const Supervisor supervisor_{Supervisor::Leftovers::leave};
  std::mutex mutex_;  // guards all below
  State& state_;
  Page page_;
  Page errors_{STDERR_FILENO};
  ProveReport report_;
  std::vector<FileResult> results_;
  std::string error_;
};

}  // namespace

int run(const ProveOptions& options) {
  State state(options.state_file, options.state);
  std::vector<std::string> tests = select_tests(options, state);
  if (options.dry) {
    Page page(STDOUT_FILENO);
    for (const std::string& test : tests) page.put_stream(test + "\n");
    return 0;
  }
  // That --state=failed finds nothing is good news. That a folder holds no tests is not.
  const bool nothing_found = tests.empty() && !state.selects();
  const int code = Harness(options, schedule(std::move(tests), options.rules), state).run();
  if (nothing_found) throw Error("no tests found");
  return code;
}

}  // namespace assay::prove
