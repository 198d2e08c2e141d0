#include "formats/ddtt/judge.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "formats/ending.hpp"
#include "sys/spool.hpp"

namespace assay::ddtt {
namespace {

// The thread that ended the process if that is known, else all that were still at work.
std::vector<FailedCheck> suspects(const Ledger& ledger) {
  std::vector<FailedCheck> busy;
  for (const Activity& activity : ledger.activities()) {
    if (activity.doing.get().empty()) continue;
    FailedCheck thread{.line = std::string(activity.doing.get()),
                       .details = other_keywords(activity)};
    if (activity.ended_process) return {thread};
    busy.push_back(std::move(thread));
  }
  return busy;
}

// The cause is that of the first failure. The message also gives the first of another kind.
Verdict verdict_on(std::span<const Verdict> findings, const Checks& checks) {
  Cause cause = Cause::none;
  std::vector<std::string> reasons;
  std::array<bool, 2> told{};
  for (const Verdict& finding : findings) {
    const Outcome& outcome = finding.outcome;
    const bool check = outcome.cause == Cause::check;
    if (outcome.status != Status::fail || std::exchange(told.at(check ? 1 : 0), true)) continue;
    if (reasons.empty()) cause = outcome.cause;
    reasons.push_back(check ? fmt::format("{} of {} failed, {}at {}", checks.failed,
                                          count_of(checks.total, "check"),
                                          checks.failed == 1 ? "" : "the first ", outcome.message)
                            : outcome.message);
  }
  if (reasons.empty()) return failure(Cause::check, "the details of a failure were lost");
  return failure(cause, fmt::to_string(fmt::join(reasons, "; ")));
}

// False if the log stays cut short.
bool write_backlog(const Backlog& backlog, const std::string& path) {
  const std::string_view entries = backlog.entries.get();
  if (entries.empty()) return true;
  const Fd file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  return pwrite(file.get(), entries.data(), entries.size(), static_cast<off_t>(backlog.offset)) ==
         std::ssize(entries);
}

void read_end_of(Excerpt& log) {
  if (const auto content = Content::if_present(log.file))
    log = excerpt_of(log.name, *content, log.file, log.kind);
}

}  // namespace

std::optional<Verdict> cut_short(const Test& test, const Ending& ending, const Ledger& ledger) {
  std::optional<Verdict> verdict = abnormal_verdict(test, ending, Cause::protocol);
  if (!verdict && (ending.code != 0 || !ledger.complete())) {
    verdict = failure(Cause::exit_code, exit_code_text(ending.code));
    if (!ledger.complete()) verdict->outcome.message += " before the script's end";
  }
  if (!verdict || verdict->outcome.status != Status::fail) return verdict;
  const std::vector<FailedCheck> threads = suspects(ledger);
  if (threads.empty()) return verdict;
  std::string& message = verdict->outcome.message;
  message += ", " + threads.front().line;
  if (threads.size() > 1) message += ", and in " + count_of(threads.size() - 1, "more thread");
  if (threads.size() > 1 || !threads.front().details.empty()) {
    verdict->differences.emplace_back(CheckDifference{threads});
  }
  return verdict;
}

Verdict judge(const Test& test, const Ending& ending, const Ledger& ledger, bool show_logs) {
  Checks checks;
  for (const Activity& activity : ledger.activities()) {
    checks.total += activity.checks;
    checks.failed += activity.failed;
  }
  std::vector<Verdict> findings = ledger.findings();
  Verdict verdict = verdict_of(Status::pass);
  for (const Verdict& finding : findings) {
    if (finding.outcome.status == Status::skip && verdict.outcome.status == Status::pass)
      verdict = finding;
  }
  if (ledger.failures() != 0 || checks.failed != 0) verdict = verdict_on(findings, checks);
  if (auto end = cut_short(test, ending, ledger)) {
    // A skip must not hide what failed before it.
    if (end->outcome.status != Status::skip || ledger.failures() == 0) verdict = std::move(*end);
  }
  verdict.outcome.checks = checks;

  CheckDifference failures{.omitted = ledger.failures()};
  std::vector<Excerpt> logs;
  for (Verdict& finding : findings) {
    if (finding.outcome.status == Status::fail) --failures.omitted;
    verdict.notes.insert(verdict.notes.end(), finding.notes.begin(), finding.notes.end());
    for (Difference& difference : finding.differences) {
      if (auto* failed = std::get_if<CheckDifference>(&difference)) {
        failures.checks.push_back(std::move(failed->checks.at(0)));
      } else if (auto* log = std::get_if<Excerpt>(&difference)) {
        logs.push_back(std::move(*log));
      } else {
        verdict.differences.push_back(std::move(difference));
      }
    }
  }
  if (!failures.checks.empty()) verdict.differences.emplace_back(std::move(failures));
  if (ledger.notes() > verdict.notes.size()) {
    verdict.notes.push_back(fmt::format(
        "and {}, in the logs", count_of(ledger.notes() - verdict.notes.size(), "more warning")));
  }
  if (verdict.outcome.status == Status::pass && checks.total == 0)
    verdict.notes.emplace_back("nothing was checked: the script only reached its end");
  for (std::size_t i = 0; i < logs.size(); ++i) {
    Excerpt& log = logs[i];
    if (!write_backlog(ledger.backlog(i), log.file))
      verdict.notes.push_back("the " + log.name + " lacks its end");
    if (show_logs) read_end_of(log);
    if (show_logs || verdict.outcome.status == Status::fail)
      verdict.differences.emplace_back(std::move(log));
  }
  add_process_notes(verdict, test, ending);
  return verdict;
}

}  // namespace assay::ddtt
