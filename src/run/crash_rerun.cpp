#include "run/crash_rerun.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/crash_tracer.hpp"
#include "diagnosis/frames.hpp"
#include "diagnosis/tracing_rights.hpp"
#include "diagnosis/witness.hpp"
#include "formats/registry.hpp"
#include "run/test_program.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr double longest_rerun = 10;
constexpr std::size_t most_crash_stacks = 3;

// Tracing slows a test, but one that now hangs must not hold up the run.
double time_allowed(double first_time) { return (1.5 * first_time) + 1.5; }

std::string why_not_again(const Test& test, const Verdict& verdict) {
  const Settings& settings = *test.settings;
  if (has_fixture(test) || settings.stage || core_keys.serial.of(test) ||
      !core_keys.locks.of(test).empty() ||
      (test.ties && (!test.ties->relies_on.empty() || !test.ties->locks.empty())))
    return "it shares its state with other tests";
  if (verdict.outcome.seconds > longest_rerun)
    return fmt::format("it takes over {:g}s", longest_rerun);
  return format_named(test.format).why_only_once(test);
}

std::vector<Stack> traced_rerun(Test test, Attempt attempt, double seconds) {
  const std::string findings = attempt.stem + ".stacks";
  // The tracer keeps the time, so that reading stacks does not count.
  core_keys.timeout.set(own_settings(test), seconds + 30);
  attempt.echo = {};
  attempt.intercept = [&](Command& command, std::optional<std::string_view> /*input*/) {
    command = under_tracer(std::move(command), findings, seconds);
  };
  require_harmless_ptrace();
  create_file(findings);
  start_program_of(test, attempt);
  return traced_crashes(findings);
}

void add_stacks(const Test& test, std::vector<Stack> stacks, Verdict& verdict) {
  // What ended the test came last. A crash before it may have been expected.
  if (verdict.outcome.cause == Cause::signal) std::ranges::reverse(stacks);
  std::vector<Difference> shown;
  for (Stack& stack : stacks) {
    shorten(stack, source_places(test));
    stack.title += ", when the test was run again:";
    const auto is_same = [&](const Difference& other) {
      return std::get<Stack>(other).frames == stack.frames;
    };
    if (shown.size() < most_crash_stacks && std::ranges::none_of(shown, is_same))
      shown.emplace_back(std::move(stack));
  }
  add_evidence(verdict, std::move(shown));
}

}  // namespace

bool wants_stack(const Test& test, const Verdict& verdict, int signal) {
  const std::string& when = core_keys.stacks.of(test);
  const Cause cause = verdict.outcome.cause;
  if (when == "never" || verdict.spoils_retries || cause == Cause::timeout ||
      cause == Cause::known_bug_fixed)
    return false;
  const bool has_stack = std::ranges::any_of(verdict.differences, [](const Difference& each) {
    return std::holds_alternative<Stack>(each) &&
           !std::get<Stack>(each).title.starts_with("Undefined");
  });
  return !has_stack && (when == "always" || is_crash_signal(signal) || tells_of_crash(verdict));
}

void add_crash_stacks(const Test& test, Attempt attempt, Verdict& verdict) {
  const auto lack = [&](std::string_view reason) {
    verdict.notes.push_back(fmt::format("no stack: {}", reason));
  };
  if (!core_keys.wrap.of(test).empty()) return lack("a wrapped test is not traced");
  if (const std::string reason = why_not_again(test, verdict);
      !reason.empty() && core_keys.stacks.of(test) != "always")
    return lack(fmt::format("it was not run again, since {}; use `assay debug`, or --stacks always",
                            reason));

  const std::string folder(folder_of(attempt.stem));
  try {
    Witness witness;
    attempt.witness = &witness;
    std::vector<Stack> stacks =
        traced_rerun(test, std::move(attempt), time_allowed(verdict.outcome.seconds));
    if (!stacks.empty() && stacks.front().title.empty()) {
      lack(stacks.front().remark);
    } else if (stacks.empty() && verdict.outcome.cause == Cause::signal) {
      lack(witness.take(false).signal == SIGALRM
               ? "when it was run again, it took too long to crash"
               : "it did not crash when it was run again");
    } else {
      add_stacks(test, std::move(stacks), verdict);
    }
  } catch (const Error& error) {
    lack(error.what());
  }
  remove_tree(folder);
}

}  // namespace assay
