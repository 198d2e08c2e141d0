#include "formats/board/member_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/keys.hpp"
#include "boards/loan.hpp"
#include "boards/raw_repl.hpp"
#include "boards/unittest.hpp"
#include "formats/judge.hpp"
#include "match/console.hpp"
#include "sys/clock.hpp"
#include "sys/spool.hpp"

namespace assay::board {
namespace {

Verdict verdict_on_run(const MemberContext& context, MemberOutput& run) {
  if (run.verdict) return std::move(*run.verdict);
  if (!run.traceback.empty() && !context.expected.foresees(run.traceback)) {
    return uncaught(run.traceback);
  }
  if (std::optional<Verdict> failed = failed_unittest(run.output)) return std::move(*failed);
  if (run.output.size() < kibibyte && tidy_console(run.output) == "SKIP\n")
    return verdict_of(Status::skip, "it printed SKIP");
  Verdict verdict = context.expected.judge(run.output);
  if (context.member.protocol->takes_scripts && verdict.notes.empty())
    note_empty_match(verdict, run.output);
  return verdict;
}

Verdict play(const MemberContext& context, MemberOutput& run) {
  const auto device_failure = [&](const Error& error) {
    run.output = context.board->input;
    return failure(Cause::device, fmt::format("{}: {}", context.board->name(), error.what()));
  };
  try {
    context.member.protocol->run(context, run);
    return verdict_on_run(context, run);
  } catch (const BoardFault& error) {
    return device_failure(error);
  } catch (const LineLost& error) {
    return device_failure(error);
  } catch (const Shortage&) {
    throw;
  } catch (const Error& error) {
    return setup_failure(error);
  }
}

void save_results(const MemberContext& context, const MemberOutput& run, const std::string& stem,
                  Verdict& verdict) try {
  Content(tidy_console(run.output)).save_as(stem + ".out");
  if (context.board != nullptr)
    Content(context.board->transcript().text()).save_as(stem + ".serial");
  if (!context.expected.is_absent())
    Content(tidy_console(context.expected.text())).save_as(stem + ".exp");
} catch (const Error& error) {
  if (error.what() != verdict.outcome.message) verdict.notes.emplace_back(error.what());
}

void add_evidence(const MemberContext& context, MemberOutput& run, Verdict& verdict) {
  const Test& test = context.member.test;
  const bool failed = verdict.outcome.status == Status::fail;
  if (!failed && !board_keys.show_pass.of(test) && !context.attempt.keeps_output()) return;
  if (verdict.differences.empty() && !run.output.empty())
    verdict.differences.emplace_back(save_output(tidy_console(run.output), context.attempt));
  std::ranges::move(run.extras, std::back_inserter(verdict.differences));
  if (failed && context.board != nullptr) {
    Excerpt transcript = save_transcript(*context.board, context.attempt);
    if (verdict.outcome.cause != Cause::device) transcript.text.clear();  // only point to it
    verdict.differences.emplace_back(std::move(transcript));
  }
  if (failed && board_keys.hide_fail.of(test) && !context.attempt.keeps_output())
    verdict.differences.clear();
}

}  // namespace

MemberResult run_member(const MemberContext& context, const std::string& results_stem) try {
  const double start = run_time();
  MemberOutput run;
  MemberResult result{play(context, run)};
  if (context.board != nullptr) result.board_problem = check_board(*context.board, result.verdict);
  Verdict& verdict = result.verdict;
  verdict.outcome.seconds = run_time() - start;
  if (verdict.outcome.cause == Cause::exit_code && !context.expected.is_absent())
    note_unjudged_output(verdict, context.member.test, tidy_console(run.output));
  if (verdict.outcome.status == Status::fail && !results_stem.empty())
    save_results(context, run, results_stem, verdict);
  try {
    add_evidence(context, run, verdict);
  } catch (const Error& error) {
    verdict.notes.emplace_back(error.what());
  }
  return result;
} catch (const Stopped&) {
  return {verdict_of(Status::not_run, "stopped while it ran")};
}

}  // namespace assay::board
