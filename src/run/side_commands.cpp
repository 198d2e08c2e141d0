#include "run/side_commands.hpp"

#include <fmt/format.h>

#include "formats/ending.hpp"
#include "formats/errand.hpp"
#include "formats/launch.hpp"
#include "settings/core_keys.hpp"
#include "sys/path.hpp"
#include "sys/run_to_files.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

// Nothing if the command succeeded. The verdict's one difference, if any, is its output.
std::optional<Verdict> side_failure(const Test& test, const Attempt& attempt,
                                    const Command& command, const std::string& log,
                                    const Limits& limits) try {
  const FileEnding run = attempt.visit != nullptr
                             ? run_to_files_on_target(test, attempt, command, {log}, limits)
                             : run_to_files(command, {log}, limits);
  const auto own = std::make_shared<Settings>();
  core_keys.timeout.set(*own, limits.timeout);
  core_keys.max_output.set(*own, limits.max_output);
  std::optional<Verdict> verdict = ending_verdict({.settings = own}, run.ending);
  if (verdict && run.out.size() != 0)
    verdict->differences.emplace_back(excerpt_of("its output", run.out, log));
  return verdict;
} catch (const Shortage&) {
  throw;
} catch (const Error& error) {
  return setup_failure(error);
}

// Outside a suite, only a build folder has a fixture.
std::string owner_text(const Test& test) {
  const std::string& suite = test.settings->suite;
  return suite.empty() ? test.id.file : fmt::format(R"(the suite "{}")", suite);
}

std::string last_words(const Verdict& verdict) {
  if (verdict.differences.empty()) return verdict.outcome.message;
  const std::string_view text = last_line(std::get<Excerpt>(verdict.differences.front()).text);
  return text.empty() ? verdict.outcome.message : clip(text, 200);
}

}  // namespace

void Conditions::warn_once(const std::string& place, std::string_view cause) {
  const std::scoped_lock lock(mutex_);
  if (warn_ && warned_.insert(place).second)
    warn_(fmt::format("{} names a program that was not found, so its tests are skipped: {}", place,
                      cause));
}

std::optional<Verdict> Conditions::check(const Test& test, const Attempt& attempt,
                                         TracedAttempt* traced) {
  const Settings& settings = *test.settings;
  if (settings.problem) return setup_failure(Error(*settings.problem));
  if (!core_keys.skip.of(settings).empty())
    return verdict_of(Status::skip, core_keys.skip.of(settings));
  if (core_keys.skip_unless.of(settings).empty()) return std::nullopt;

  const Command command = side_command(core_keys.skip_unless.of(settings), test, attempt);
  std::unique_lock lock(mutex_);
  Answer& answer = answers_[{command.argv, command.env}];
  lock.unlock();
  std::call_once(answer.once, [&] {
    const auto ask = [&] {
      answer.verdict = side_failure(test, attempt, command, attempt.stem + ".skip-unless",
                                    limits_of(test, attempt));
      return !answer.verdict;
    };
    if (tracing_ != nullptr) {
      tracing_->follow_condition(test, attempt, answer.side, ask);
    } else {
      ask();
    }
    if (!answer.verdict || answer.verdict->outcome.status == Status::not_run) return;
    Outcome& outcome = answer.verdict->outcome;
    const std::string text = "skip-unless at " + settings.origins.at("skip-unless").place;
    if (outcome.cause == Cause::exit_code || outcome.cause == Cause::setup) {
      constexpr int not_found_by_shell = 127;
      if (outcome.cause == Cause::setup || outcome.message == exit_code_text(not_found_by_shell))
        warn_once(text, last_words(*answer.verdict));
      answer.verdict =
          verdict_of(Status::skip, fmt::format("{}: {}", text, last_words(*answer.verdict)));
    } else {  // a crash or a timeout is no answer
      outcome.cause = Cause::setup;
      outcome.message = fmt::format("{}: {}", text, outcome.message);
    }
  });
  if (traced != nullptr) traced->rely_on(answer.side);
  return answer.verdict;
}

SuiteFixture::SuiteFixture(Test test, Attempt attempt, Warn warn, Tracing* tracing)
    : suite_(std::move(test)),
      attempt_(std::move(attempt)),
      warn_(std::move(warn)),
      tracing_(tracing) {
  Settings& settings = own_settings(suite_);
  core_keys.env.set(settings, core_keys.suite_env.of(settings));
  core_keys.path.set(settings, core_keys.suite_path.of(settings));
}

std::optional<Verdict> SuiteFixture::run(std::string_view key, const CommandLine& line,
                                         double timeout, const std::stop_token& stop) {
  if (line.empty()) return std::nullopt;
  std::optional<Verdict> verdict = side_failure(
      suite_, attempt_, side_command(line, suite_, attempt_),
      fmt::format("{}.{}", attempt_.stem, key), {timeout, core_keys.max_output.of(suite_), stop});
  if (verdict && verdict->outcome.status == Status::fail) {
    verdict->outcome.cause = Cause::setup;
    verdict->outcome.message =
        fmt::format("the {} of {} failed: {}", key, owner_text(suite_), verdict->outcome.message);
  }
  return verdict;
}

std::optional<Verdict> SuiteFixture::prepare(const Attempt& first,
                                             const std::function<void()>& after_setup) {
  const std::scoped_lock lock(mutex_);
  if (started_ && (first.visit == nullptr || first.visit->target() == target_.lock()))
    return failure_;
  if (first.visit != nullptr) {
    target_ = first.visit->target();
    run_folder_ = first.visit->run_folder();
  }
  attempt_.env = first.env;
  attempt_.visit = first.visit;
  const auto set_up = [&] {
    failure_ =
        run("setup", core_keys.setup.of(suite_), core_keys.setup_timeout.of(suite_), first.stop);
  };
  tracing_ != nullptr ? tracing_->follow_setup(suite_, attempt_, side_, set_up) : set_up();
  started_ = true;
  after_setup();
  return failure_;
}

void SuiteFixture::doubt(const Test& test, Verdict& verdict) {
  if (tracing_ == nullptr) return;
  const std::scoped_lock lock(mutex_);
  tracing_->doubt_setup(test, side_, verdict);
}

bool SuiteFixture::finish_test() { return --unfinished_ == 0 && tear_down(); }

// It gets no stop token, so that it runs to its end after Ctrl-C too.
bool SuiteFixture::tear_down() try {
  side_.close();
  if (!std::exchange(started_, false) || core_keys.teardown.of(suite_).empty()) return false;
  std::optional<Visit> visit;
  if (attempt_.visit != nullptr) {
    const std::shared_ptr<Target> target = target_.lock();
    if (!target || target->is_lost()) return false;
    attempt_.visit = &visit.emplace(target, run_folder_);
  }

  if (const auto verdict = run("teardown", core_keys.teardown.of(suite_),
                               core_keys.teardown_timeout.of(suite_), {})) {
    if (visit && visit->loss()) {
      warn_(fmt::format("in the teardown of {}, {}", owner_text(suite_), visit->loss()->message));
      return true;
    }
    warn_(verdict->differences.empty()
              ? verdict->outcome.message
              : fmt::format("{}: {}; all of its output is in {}.teardown", verdict->outcome.message,
                            last_words(*verdict), shown_path(attempt_.stem)));
  }
  return true;
} catch (const Error& error) {
  warn_(fmt::format("the teardown of {} did not run: {}", owner_text(suite_), error.what()));
  return false;
}

}  // namespace assay
