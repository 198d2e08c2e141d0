// Tests that print the Test Anything Protocol.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/ending.hpp"
#include "formats/launch.hpp"
#include "formats/tap/harness.hpp"
#include "formats/tap/keys.hpp"
#include "formats/tap/ktap_switch.hpp"
#include "formats/tap/parser.hpp"
#include "ktap/verdict.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/spool.hpp"

namespace assay::tap {
namespace {

// The message lists all that went wrong. The cause is that of the first.
Verdict verdict_on(const Stream& stream, std::string exit_problem) {
  const Totals& totals = stream.totals;
  const Checks& checks = totals.checks;
  Cause cause = Cause::none;
  std::vector<std::string> reasons;
  const auto fail = [&](Cause why, std::string reason) {
    if (reasons.empty()) cause = why;
    reasons.push_back(std::move(reason));
  };
  if (stream.bail_out) {
    fail(Cause::protocol,
         stream.bail_out->empty() ? "Bail out!" : "Bail out! " + unescape(*stream.bail_out));
  } else if (totals.problem_count != 0) {
    fail(Cause::protocol, stream.empty ? "no output" : describe(totals.problems.front()));
  }
  if (checks.failed != 0) {
    fail(Cause::check,
         fmt::format("{} of {} failed", checks.failed, count_of(checks.total, "check")));
  }
  // Test libraries exit with the number of failed checks, which adds nothing.
  if (!exit_problem.empty() && !totals.ignore_exit && cause != Cause::check) {
    fail(Cause::exit_code, std::move(exit_problem));
  }
  if (!reasons.empty()) return failure(cause, fmt::to_string(fmt::join(reasons, "; ")));

  if (checks.total == 0) {
    const std::string reason = unescape(totals.skip_all.value_or(""));
    return verdict_of(Status::skip, reason.empty() ? no_skip_reason : clip(reason, 1000));
  }
  if (const std::uint64_t open = checks.todo - checks.todo_passed; open != 0) {
    return verdict_of(Status::known_bug, "known bug: " + count_of(open, "failing TODO check"));
  }
  return verdict_of(Status::pass);
}

void add_stream_notes(Verdict& verdict, const Stream& stream) {
  for (const std::string& line : stream.passing_todos) {
    verdict.notes.push_back("a TODO now passes: " + line);
  }
  const std::uint64_t more = stream.totals.checks.todo_passed - stream.passing_todos.size();
  if (more != 0) verdict.notes.push_back(fmt::format("and {} more TODO checks pass", more));
}

Verdict verdict_on_test(const Test& test, Stream& stream, const Ending& ending) {
  std::optional<Verdict> verdict = abnormal_verdict(test, ending, Cause::protocol);
  const bool skips_a_failure = verdict && verdict->outcome.status == Status::skip &&
                               (stream.totals.checks.failed != 0 || stream.bail_out);
  if (!verdict || skips_a_failure) verdict = verdict_on(stream, exit_problem(test, ending.code));
  verdict->outcome.checks = stream.totals.checks;
  if (stream.bail_out)
    (tap_keys.bail_out_ends_test.of(test) ? verdict->broke_down : verdict->stops_run) = true;
  add_stream_notes(*verdict, stream);
  if (verdict->outcome.status == Status::fail && !stream.failures.checks.empty())
    verdict->differences.emplace_back(std::move(stream.failures));
  return std::move(*verdict);
}

bool is_skip_without_reason(const Verdict& verdict, const Ending& ending) {
  const Outcome& outcome = verdict.outcome;
  return outcome.status == Status::skip &&
         (outcome.message == no_skip_reason || outcome.message == exit_code_text(ending.code));
}

bool has_perl_modules(const std::string& folder) {
  return is_folder(folder) &&
         std::ranges::any_of(list_folder(folder), [&](const FolderEntry& entry) {
           return entry.name.ends_with(".pm") ||
                  (entry.folder && !entry.link && has_perl_modules(join(folder, entry.name)));
         });
}

void note_missing_module(Verdict& verdict, const Test& test, std::string_view errors) {
  constexpr std::string_view start = "Can't locate ";
  const std::size_t end = errors.find(" in @INC");
  const std::size_t at = errors.rfind(start, end);
  if (end == std::string_view::npos || at == std::string_view::npos) return;
  const std::string module = join("lib", errors.substr(0, end).substr(at + start.size()));
  if (is_file(join(test.settings->root, module)))
    verdict.notes.push_back(
        fmt::format("{} is there; `assay init` puts lib on PERL5LIB, as `prove -l` does", module));
}

class TapFormat final : public Format {
 public:
  TapFormat()
      : Format({.name = "tap",
                .keys = &tap_keys,
                .optional_keys = {&core_keys.command, &core_keys.exit},
                .looked_for = "NAME.t",
                .reserved_extensions = {".t"},
                .travels = FormatFacts::Travels::anywhere}) {}

  Claim claim(const FoundFile& file) const override {
    return ends_with_nocase(file.name, ".t") ? Claim::by_extension : Claim::none;
  }

  std::string advice_for_init(const std::string& root) const override {
    const std::string perl = "env = { PERL5LIB = \"{root}/lib\" }    # as `prove -l`\n";
    const std::string extra =
        "exclude = [\"xt\"]    # the author's tests, which `make test` leaves out too\n";
    const bool is_distribution = is_file(join(root, "Makefile.PL")) ||
                                 is_file(join(root, "Build.PL")) || is_file(join(root, "dist.ini"));
    const bool has_extra =
        is_distribution && is_folder(join(root, "t")) && is_folder(join(root, "xt"));
    return (has_extra ? extra : "") + (has_perl_modules(join(root, "lib")) ? perl : "") +
           "# path = [\"{root}/build\"]    # folders to put first on PATH\n"
           "# timeout = 60               # seconds for each test\n";
  }

  Verdict run(const Test& test, const Attempt& attempt) const override {
    Parser parser;
    KtapSwitch kernel(parser);
    Spool out(attempt.stem + ".out");
    Spool err(attempt.stem + ".err");
    Streams streams{.out =
                        [&](std::string_view bytes) {
                          parser.feed(bytes);
                          kernel.feed(bytes);
                          out.add(bytes);
                        },
                    .expects_more = [&] { return kernel.short_of_plan(); }};
    if (!tap_keys.merge.of(test)) streams.err = err.sink();
    const Ending ending =
        run_with_pipes(test, attempt, command_for(test, attempt), std::move(streams));
    Stream stream = parser.finish();
    Verdict verdict = kernel.is_ktap()
                          ? ktap::verdict_on_ktap(kernel.finish(), ktap::Rules::ktap, test, ending)
                          : verdict_on_test(test, stream, ending);
    add_process_notes(verdict, test, ending);
    const bool shown = attempt.shows_output_after(verdict);
    if (shown && !out.empty()) {
      Excerpt excerpt = out.save("standard output");
      // The failed checks say it all; only point to the rest.
      if (verdict.outcome.cause == Cause::check && !attempt.keeps_output()) excerpt.text.clear();
      verdict.differences.emplace_back(std::move(excerpt));
    }
    if (!err.empty() && (shown || is_skip_without_reason(verdict, ending))) {
      Excerpt errors = err.save("standard error");
      if (verdict.outcome.status == Status::fail) note_missing_module(verdict, test, errors.text);
      verdict.differences.emplace_back(std::move(errors));
    }
    return verdict;
  }

  std::optional<Command> by_hand(const Test& test, const Attempt& attempt) const override {
    return command_for(test, attempt);
  }

 private:
  static Command command_for(const Test& test, const Attempt& attempt) {
    Command command = command_of(test, attempt, start_folder(), harness_environment());
    if (command.argv.empty()) set_interpreter(command, test.path, test_argument(test, command), {});
    return command;
  }
};

}  // namespace
}  // namespace assay::tap

const assay::Format& assay::tap_format() {
  static const tap::TapFormat instance;
  return instance;
}
