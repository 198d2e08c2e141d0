#include "run/tracing.hpp"

#include <fmt/format.h>

#include "formats/registry.hpp"
#include "formats/views.hpp"
#include "settings/target_keys.hpp"
#include "sys/clock.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Tracing is blamed for a timeout if it may have taken this share of the time.
constexpr double notable_delay = 0.05;
// Any other failure gets a note if tracing took so many seconds, and five times that share.
constexpr double long_delay = 0.2;

// Empty if it can be traced.
std::string why_out_of_reach(const Test& test, const Attempt& attempt) {
  if (venue_of(test) != Venue::home) return "ran on another machine";
  if (watches_kernel(test)) return "watched the kernel";
  if (format_named(test.format).device_need(test)) return "used a board";
  return attempt.options->interactive ? "ran interactively" : "";
}

// A second attempt is as good as a first only if the first has left no trace. Otherwise it may pass
// or fail by what that has left, so it is made only where the first is most likely wrong. assay
// undoes nothing: it cannot be sure that a file is the attempt's alone.
bool wants_second_attempt(const Footprint& footprint, bool has_passed) {
  const auto& [cause, is_lasting] = footprint.disturbance;
  return !cause.empty() && (footprint.is_repeatable || (is_lasting && !has_passed));
}

std::string untraced_since(std::string_view deed) {
  return fmt::format("runs untraced, since it {}", deed);
}

}  // namespace

void OpenSide::close() {
  if (!trace_) return;
  Footprint& footprint = side_->footprint = std::exchange(trace_, nullptr)->finish();
  if (footprint.doubt.empty()) footprint.doubt = footprint.disturbance.cause;
}

Tracing::Tracing(std::span<const Test> tests, std::vector<Untraced> untraced, FileStates& states,
                 Warn note)
    : tests_(tests), note_(std::move(note)), tracer_(states) {
  // These look at files on their first call, which would be inputs of whichever test came first.
  std::ignore = std::tie(own_program(), include_folder(), device_folder());
  traces_.untraced = std::move(untraced);
  traces_.untraced.resize(tests.size());
  constexpr const char* as_before = "ran untraced, as before";
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (traces_.untraced[i] != Untraced::nothing) barred_tests_.emplace(i, as_before);
    if (traces_.untraced[i] == Untraced::test_and_setup)
      barred_setups_.emplace(tests[i].settings->suite, as_before);
  }
}

void Tracing::begin_round(const std::string& run_folder) {
  run_folder_ = run_folder;
  real_run_folder_ = real_path(run_folder);
  wants_another_round_ = false;
}

TraceScope Tracing::scope_of(const Test& test, const Attempt& attempt) const {
  const auto real = [&](const std::string& path) {
    return absolute_path(real_run_folder_ + path.substr(run_folder_.size()));
  };
  const std::string& suite = test.settings->suite;
  return {real_run_folder_, real(attempt.views->folder()), real(attempt.suite_tmp),
          suite.empty() ? "{suite_tmp}" : fmt::format("{{suite_tmp of {}}}", suite)};
}

void Tracing::follow(const Test& test, const Attempt& attempt, const std::function<void()>& action,
                     std::shared_ptr<Trace>& trace, std::string& doubt) {
  if (doubt.empty()) doubt = why_out_of_reach(test, attempt);
  if (!doubt.empty()) return action();
  tracer_.follow(scope_of(test, attempt), action, trace, [&](std::string_view obstacle) {
    doubt = fmt::format("could not be traced: {}", obstacle);
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(has_noted_, true))
      note_(fmt::format("tests run untraced, and so will be affected next time: {}", obstacle));
  });
}

void Tracing::follow_setup(const Test& test, const Attempt& attempt, OpenSide& setup,
                           const std::function<void()>& action) {
  std::string& doubt = setup.side_->footprint.doubt;
  {
    const std::scoped_lock lock(mutex_);
    if (const auto barred = barred_setups_.find(test.settings->suite);
        barred != barred_setups_.end())
      doubt = barred->second;
  }
  follow(test, attempt, action, setup.trace_, doubt);
}

void Tracing::follow_condition(const Test& test, const Attempt& attempt, OpenSide& condition,
                               const std::function<bool()>& action) {
  Footprint& footprint = condition.side_->footprint;
  bool succeeded = false;
  follow(test, attempt, [&] { succeeded = action(); }, condition.trace_, footprint.doubt);
  condition.close();
  if (wants_second_attempt(footprint, succeeded)) action();
}

void Tracing::doubt_setup(const Test& test, const OpenSide& setup, Verdict& verdict) {
  const auto [cause, is_lasting] = setup.trace_ ? setup.trace_->disturbance() : Disturbance{};
  if (cause.empty()) return;
  const std::scoped_lock lock(mutex_);
  if (is_lasting) traces_.untraced[index_of(test)] = Untraced::test_and_setup;
  if (verdict.outcome.status == Status::pass) return;
  if (!is_lasting && verdict.outcome.cause != Cause::setup)
    return verdict.notes.push_back(
        fmt::format("its setup {}, so tracing may have changed this verdict", cause));
  verdict = verdict_of(Status::not_run, "its setup must run untraced, since it " + cause);
  verdict.stranded = wants_another_round_ = true;
  barred_setups_.emplace(test.settings->suite, untraced_since(cause));
}

void TracedAttempt::rely_on(const OpenSide& side) {
  if (tracing_ != nullptr) own_.sides.push_back(side.side_);
}

void TracedAttempt::follow(const Attempt& attempt, const std::function<void()>& action) {
  if (tracing_ == nullptr) return action();
  {
    const std::scoped_lock lock(tracing_->mutex_);
    for (const Test* test : tests_) {
      const auto barred = tracing_->barred_tests_.find(tracing_->index_of(*test));
      if (barred != tracing_->barred_tests_.end()) own_.doubt = barred->second;
    }
  }
  own_.started = run_time();
  tracing_->follow(*tests_.front(), attempt, action, trace_, own_.doubt);
}

bool TracedAttempt::decide(Footprint& footprint, std::span<const Outcome* const> outcomes) {
  const auto has_passed = [](const Outcome* outcome) { return outcome->status == Status::pass; };
  const auto has_timed_out = [](const Outcome* outcome) {
    return outcome->cause == Cause::timeout;
  };
  const double share = footprint.delay / (own_.ended - own_.started);
  auto& [cause, is_lasting] = footprint.disturbance;
  if (cause.empty() && share > notable_delay && std::ranges::any_of(outcomes, has_timed_out))
    cause = "ran out of time while tracing slowed it";
  if (cause.empty()) {
    if (footprint.delay > long_delay && share > 5 * notable_delay)
      note_ = fmt::format(
          "tracing slowed it by about {:.1f}s, which matters if it has a deadline of its own",
          footprint.delay);
    return true;
  }
  notes_passes_ = is_lasting && !footprint.is_repeatable;
  if (!wants_second_attempt(footprint, std::ranges::all_of(outcomes, has_passed))) {
    note_ = fmt::format(
        "it {}, so tracing may have changed this verdict; it did not run again, since it had "
        "changed files or used a server",
        cause);
    return true;
  }
  note_ = fmt::format(
      "it ran a second time, untraced, since it {}{}", cause,
      footprint.is_repeatable ? "" : "; it may have met files that the first attempt had changed");
  return false;
}

bool TracedAttempt::stands(std::span<const Outcome* const> outcomes) {
  if (tracing_ == nullptr) return true;
  own_.ended = run_time();
  if (own_.started == 0) own_.started = own_.ended;  // it was skipped
  Footprint footprint = trace_ ? trace_->finish() : Footprint{};
  const bool is_final = !trace_ || decide(footprint, outcomes);
  const auto& [cause, is_lasting] = footprint.disturbance;
  if (!cause.empty()) own_.doubt = is_final && !is_lasting ? cause : untraced_since(cause);
  if (own_.doubt.empty()) own_.doubt = footprint.doubt;
  own_.written = std::move(footprint.written);
  own_.reached = std::move(footprint.reached);

  const std::scoped_lock lock(tracing_->mutex_);
  RunTraces& traces = tracing_->traces_;
  own_.inputs.reserve(footprint.inputs.size());
  for (TracedInput& input : footprint.inputs)
    own_.inputs.push_back(traces.inputs.add(std::move(input)));
  for (const Test* test : tests_) {
    const std::size_t index = own_.tests.emplace_back(tracing_->index_of(*test));
    if (!cause.empty()) tracing_->barred_tests_.emplace(index, own_.doubt);
    if (is_lasting) traces.untraced[index] = std::max(traces.untraced[index], Untraced::test);
  }
  traces.attempts.push_back(std::move(own_));
  return is_final;
}

void TracedAttempt::annotate(Verdict& verdict) const {
  if (!note_.empty() && (notes_passes_ || verdict.outcome.status != Status::pass))
    verdict.notes.push_back(note_);
}

}  // namespace assay
