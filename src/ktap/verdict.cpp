#include "ktap/verdict.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/ending.hpp"

namespace assay::ktap {
namespace {

constexpr int kselftest_skip_code = 4;

std::string with_path(const FailedCase& broken) {
  return broken.path.empty() ? broken.remark : fmt::format("{}: {}", broken.path, broken.remark);
}

std::string failed_cases_text(const CaseTotals& totals) {
  const Checks& checks = totals.checks;
  return fmt::format("{} of {} failed: {}{}", checks.failed, count_of(checks.total, "case"),
                     totals.failed.front().path, checks.failed > 1 ? " and more" : "");
}

CheckDifference difference_of(const KtapFindings& findings, bool ends_early) {
  const CaseTotals& totals = findings.totals;
  CheckDifference difference{.omitted = totals.checks.failed - totals.failed.size(),
                             .omitted_hash = totals.omitted_hash};
  if (ends_early && !findings.last_words.empty())
    difference.checks.push_back({0, "the last lines, " + findings.place, findings.last_words});
  for (const FailedCase& each : totals.failed) {
    difference.checks.push_back(
        {0, fmt::format("not ok {}{}{}", each.path, each.remark.empty() ? "" : " # ", each.remark),
         each.diagnostics});
  }
  return difference;
}

// What is wrong with the stream as such; empty if nothing is.
std::string protocol_problem(const KtapFindings& findings, Rules rules) {
  const CaseTotals& totals = findings.totals;
  if (rules == Rules::ktap && !findings.has_version)
    return R"(no KTAP in the output: it has no "KTAP version" or "TAP version" line)";
  if (findings.is_unfinished) {
    return fmt::format("the output ends {}{}", findings.ends_in_mid_line ? "in mid-line, " : "",
                       findings.place);
  }
  if (totals.broken) return with_path(*totals.broken);
  if (rules == Rules::ktap && totals.checks.total == 0 && totals.skip_reason.empty())
    return "no case ran";
  return {};
}

Verdict skip_for(const CaseTotals& totals, std::string otherwise) {
  std::string_view reason = totals.skip_reason;
  reason = trim(reason.substr(std::min(reason.find(' '), reason.size())));
  return verdict_of(Status::skip, reason.empty() ? std::move(otherwise) : std::string(reason));
}

Verdict judged(const KtapFindings& findings, Rules rules, const Test& test, const Ending& ending) {
  const CaseTotals& totals = findings.totals;
  const Checks& checks = totals.checks;
  std::optional<Verdict> abnormal = abnormal_verdict(test, ending, Cause::protocol);
  if (abnormal && abnormal->outcome.status == Status::not_run) return std::move(*abnormal);
  const std::string exit_text = abnormal ? "" : exit_problem(test, ending.code);
  const bool exits_to_skip = abnormal ? abnormal->outcome.status == Status::skip
                                      : !exit_text.empty() && ending.code == kselftest_skip_code;

  Verdict verdict;
  Texts reasons;
  const auto fail = [&](Cause cause, std::string reason) {
    if (reasons.empty()) verdict = failure(cause, {});
    reasons.push_back(std::move(reason));
  };
  if (!findings.panic.empty()) {
    fail(Cause::kernel, fmt::format("the kernel panicked {}: {}", findings.place, findings.panic));
  } else if (abnormal && !exits_to_skip) {
    fail(abnormal->outcome.cause,
         abnormal->outcome.message + (findings.is_unfinished ? ", " + findings.place : ""));
    verdict.broke_down = true;
  } else if (findings.bail_out) {
    fail(Cause::protocol, std::string(trim("Bail out! " + *findings.bail_out)));
    verdict.broke_down = true;
  } else if (std::string problem = protocol_problem(findings, rules);
             !problem.empty() && !exits_to_skip) {
    // A kselftest often gives up at its first failure.
    if (rules == Rules::ktap || (checks.failed == 0 && exit_text.empty())) {
      fail(Cause::protocol, std::move(problem));
      verdict.broke_down = true;
    }
  }
  if (checks.failed != 0) {
    fail(Cause::check, failed_cases_text(totals));
  } else if (!exit_text.empty() && !exits_to_skip) {
    fail(Cause::exit_code, exit_text);
  }
  if (!reasons.empty()) {
    verdict.outcome.message = fmt::to_string(fmt::join(reasons, "; "));
    return verdict;
  }

  if (exits_to_skip) return skip_for(totals, exit_code_text(ending.code));
  if (rules == Rules::ktap && checks.skipped == checks.total)
    return skip_for(totals, no_skip_reason);
  if (const std::uint64_t open = checks.todo - checks.todo_passed; open != 0)
    return verdict_of(Status::known_bug, "known bug: " + count_of(open, "expected failure"));
  return verdict_of(Status::pass);
}

}  // namespace

Verdict verdict_on_ktap(const KtapFindings& findings, Rules rules, const Test& test,
                        const Ending& ending) {
  Verdict verdict = judged(findings, rules, test, ending);
  const Checks& checks = verdict.outcome.checks = findings.totals.checks;
  if (checks.todo_passed != 0)
    verdict.notes.push_back(count_of(checks.todo_passed, "TODO case") + " passed");
  if (verdict.outcome.status == Status::fail) {
    const bool ends_early = rules == Rules::ktap && findings.has_version &&
                            (findings.is_unfinished || !findings.panic.empty());
    if (CheckDifference cases = difference_of(findings, ends_early); !cases.checks.empty())
      verdict.differences.emplace_back(std::move(cases));
  }
  return verdict;
}

void add_ktap_output(Verdict& verdict, const Attempt& attempt, Excerpt output) {
  const auto explains = [](const FailedCheck& check) { return !check.details.empty(); };
  for (const Difference& difference : verdict.differences) {
    const auto* cases = std::get_if<CheckDifference>(&difference);
    if (cases != nullptr && std::ranges::any_of(cases->checks, explains) && !attempt.keeps_output())
      output.text.clear();
  }
  verdict.differences.emplace_back(std::move(output));
}

}  // namespace assay::ktap
