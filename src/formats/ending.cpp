#include "formats/ending.hpp"

#include <fmt/format.h>

#include <csignal>

#include "formats/script.hpp"

#include "match/sound.hpp"
#include "settings/core_keys.hpp"
#include "sys/file.hpp"
#include "sys/output_file.hpp"
#include "sys/spool.hpp"

namespace assay {
namespace {

bool stands_for_signal(int code) { return code > 128 && code <= 128 + SIGRTMAX; }

bool broke_down(const Test& test, const Ending& ending) {
  return is_hard_error(ending.code) && ending.code != core_keys.exit.of(test).code;
}

Verdict signal_failure(int signal) {
  return failure(Cause::signal,
                 fmt::format("killed by signal {} (SIG{})", signal, signal_name(signal)));
}

}  // namespace

std::optional<Verdict> abnormal_verdict(const Test& test, const Ending& ending, Cause flood_cause) {
  const Settings& settings = *test.settings;
  switch (ending.kind) {
    case Ending::Kind::exited:
      // That is how sh passes on the death of the program that it ran. Where any exit code would
      // do, the test may be a script of its own.
      if (stands_for_signal(ending.code) && (ending.through_shell || core_keys.exit.of(test).any ||
                                             !core_keys.exit_line.of(test).empty())) {
        return signal_failure(ending.code - 128);
      }
      if (ending.code == core_keys.skip_exit.of(test))
        return verdict_of(Status::skip, exit_code_text(ending.code));
      break;
    case Ending::Kind::signalled: return signal_failure(ending.code);
    case Ending::Kind::timed_out:
      return failure(Cause::timeout,
                     fmt::format("timeout after {:g}s", core_keys.timeout.of(settings)));
    case Ending::Kind::flooded: {
      Verdict flood =
          failure(flood_cause, fmt::format("the output passed the limit of {} (max-output)",
                                           size_text(core_keys.max_output.of(settings))));
      flood.broke_down = true;
      return flood;
    }
    case Ending::Kind::stopped: return verdict_of(Status::not_run, "stopped while it ran");
  }
  return std::nullopt;
}

std::string exit_problem(const Test& test, int code) {
  const ExpectedExit& expected = core_keys.exit.of(test);
  if (expected.any || code == expected.code) return {};
  return exit_code_text(code) + (expected.code == 0 ? "" : fmt::format(", not {}", expected.code));
}

bool is_hard_error(int code) {
  constexpr int automake_hard_error = 99;
  constexpr int not_executable = 126;
  constexpr int not_found = 127;
  return code == automake_hard_error || code == not_executable || code == not_found ||
         stands_for_signal(code);
}

std::string exit_code_text(int code) { return fmt::format("exit code {}", code); }

std::optional<Verdict> ending_verdict(const Test& test, const Ending& ending) {
  if (auto verdict = abnormal_verdict(test, ending, Cause::mismatch)) return verdict;
  std::string problem = exit_problem(test, ending.code);
  if (problem.empty()) return std::nullopt;
  Verdict verdict = failure(Cause::exit_code, std::move(problem));
  verdict.broke_down = broke_down(test, ending);
  return verdict;
}

void settle_output(Verdict& verdict, const Attempt& attempt, Spool& output) {
  const bool skipped = verdict.outcome.status == Status::skip;
  if (output.empty() || (!skipped && !attempt.shows_output_after(verdict))) return;
  Excerpt excerpt = output.save("output");
  if (const std::string_view reason = last_line(excerpt.text); skipped && !reason.empty())
    verdict.outcome.message = clip(reason, 200);
  if (attempt.shows_output_after(verdict)) {
    verdict.differences.emplace_back(std::move(excerpt));
  } else {
    remove_tree(excerpt.file);
  }
}

CapturedRun run_and_capture(const Test& test, const Attempt& attempt, const Command& command,
                            OutputFiles files) {
  files.echo = attempt.echo;
  files.is_appended_to = [&] {
    return mentions(test, command.argv, {"TEST_OUT", "get_test_out"}, Reach::programs_too);
  };
  // A file loses output when it is opened again. A pipe cannot seek or be read back.
  // No one could tell what a process erases from a file on a target.
  files.piped =
      attempt.visit != nullptr
          ? files.append
          : core_keys.piped.of(
                test, files.append &&
                          mentions(test, command.argv,
                                   {"/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"},
                                   files.may_be_brief ? Reach::arguments : Reach::scripts) &&
                          !files.is_appended_to());
  CapturedRun run{run_with_files(test, attempt, command, files, limits_of(test, attempt))};
  const int code = run.files.ending.code;
  const std::string& exit_line = core_keys.exit_line.of(test);
  run.verdict = ending_verdict(test, run.files.ending);
  const bool line_may_tell = run.verdict && run.verdict->outcome.cause == Cause::exit_code &&
                             !core_keys.exit.is_set(*test.settings);
  if (code != 0 && !exit_line.empty() && run.files.out_loss.empty() &&
      (!run.verdict || line_may_tell)) {
    std::swap(run.verdict, run.unless_compared);
    append_to_file(files.out, replace_all(exit_line, "{code}", std::to_string(code)) + "\n");
    run.files.out = Content::of_file(files.out);
  }
  return run;
}

void settle_stream(Verdict& verdict, const Attempt& attempt, const Ending& ending,
                   CapturedStream stream) {
  const bool shown = attempt.shows_output_after(verdict);
  if (!shown || ending.kind == Ending::Kind::flooded) remove_tree(std::exchange(stream.path, {}));
  if (!stream.path.empty()) release_reserved_room(stream.path);
  if (!shown || stream.explained || stream.content.size() == 0 || starts_as_audio(stream.content))
    return;
  verdict.differences.emplace_back(
      excerpt_of(std::move(stream.name), stream.content, std::move(stream.path)));
}

void add_process_notes(Verdict& verdict, const Test& test, const Ending& ending) {
  if (ending.lingered) {
    verdict.notes.emplace_back("the test exited, but a child process still held its output open");
    if (can_accept(verdict)) {
      verdict.unacceptable =
          "its output may be cut short, since a child process still held it open; have the test "
          "wait for the child, or redirect the child's output";
    }
  }
  if (verdict.outcome.status != Status::fail) return;
  if (broke_down(test, ending)) verdict.broke_down = true;
  if (test.fileless) return;
  if (std::string note = script_warning(test.path); !note.empty()) {
    verdict.notes.push_back(std::move(note));
  }
}

}  // namespace assay
