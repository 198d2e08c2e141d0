#include "diagnosis/witness.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnosis/frames.hpp"
#include "match/regex.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_shown_reports = 3;
constexpr std::uint64_t most_searched_output = 16 * mebibyte;

bool shows(const Verdict& verdict, const Regex& words) try {
  return std::ranges::any_of(verdict.differences, [&](const Difference& difference) {
    if (const auto* excerpt = std::get_if<Excerpt>(&difference))
      return words.found_in(end_of_output(*excerpt));
    const auto* text = std::get_if<TextDifference>(&difference);
    return text != nullptr && std::ranges::any_of(text->rows, [&](const DiffRow& row) {
             return row.changed && words.found_in(row.actual);
           });
  });
} catch (const Error&) {
  return false;
}

bool was_killed_for_memory(const Verdict& verdict, const Observations& seen) {
  if (!seen.kernel_has_killed) return false;
  static const Regex killed(R"(\bKilled\b|\bSIGKILL\b)", Regex::Unit::byte);
  return seen.signal == SIGKILL || shows(verdict, killed);
}

// ASan ends with a map of its own memory, which would fill the few lines that are shown.
void drop_shadow_bytes(Verdict& verdict) {
  for (Difference& difference : verdict.differences) {
    auto* excerpt = std::get_if<Excerpt>(&difference);
    if (excerpt == nullptr || excerpt->file.empty()) continue;
    const std::size_t start = excerpt->text.rfind("Shadow bytes around the buggy address:");
    const std::size_t end = excerpt->text.find("Right alloca redzone:", start);
    if (end != std::string::npos)
      excerpt->text.replace(start, excerpt->text.find('\n', end) - start, "…");
  }
}

std::string summary_of(const SanitizerReport& report) {
  return report.headline + place_of(report.stacks.front());
}

}  // namespace

void Witness::saw(const Ending& ending) {
  const std::scoped_lock lock(mutex_);
  seen_.cost.add(ending.cost);
  if (ending.kind == Ending::Kind::signalled) seen_.signal = ending.code;
  if (ending.kind != Ending::Kind::exited) return;
  seen_.exit_code = std::max(seen_.exit_code, ending.code);
  if (ending.code > 128) seen_.signal = ending.code - 128;
}

void Witness::saw(SanitizerReports reports) {
  if (reports.count == 0) return;
  const std::scoped_lock lock(mutex_);
  seen_.reports.add(std::move(reports));
}

void Witness::saw_hang(std::vector<Difference> hang) {
  const std::scoped_lock lock(mutex_);
  std::ranges::move(hang, std::back_inserter(seen_.hang));
}

Observations Witness::take(bool failed) {
  seen_.kernel_has_killed = failed && kills_for_memory(0) > kills_before_;
  return std::move(seen_);
}

Texts source_places(const Test& test) {
  return {std::string(folder_of(test.path)), start_folder()};
}

std::string end_of_output(const Excerpt& excerpt) {
  const auto whole = excerpt.text.size() < excerpt.size && !excerpt.file.empty()
                         ? Content::if_present(excerpt.file)
                         : std::nullopt;
  if (!whole) return excerpt.text;
  const std::uint64_t length = std::min(whole->size(), most_searched_output);
  return whole->read(whole->size() - length, length);
}

void add_evidence(Verdict& verdict, std::vector<Difference> evidence) {
  const auto place = std::ranges::find_if_not(verdict.differences, [](const Difference& each) {
    return std::holds_alternative<Diagnostic>(each) || std::holds_alternative<ProcessTree>(each) ||
           std::holds_alternative<Stack>(each);
  });
  verdict.differences.insert(place, std::make_move_iterator(evidence.begin()),
                             std::make_move_iterator(evidence.end()));
}

void add_observations(Verdict& verdict, const Observations& seen) {
  verdict.outcome.cost = seen.cost;
  if (verdict.outcome.status != Status::fail) return;
  if (was_killed_for_memory(verdict, seen))
    verdict.outcome.message += seen.signal == SIGKILL
                                   ? "; the kernel killed it for lack of memory"
                                   : "; the kernel killed a process for lack of memory";
  add_evidence(verdict, seen.hang);
  if (std::string code = fmt::format("exit code {}", seen.exit_code);
      seen.exit_code != 0 && verdict.outcome.cause != Cause::signal &&
      (verdict.outcome.cause == Cause::check || !contains(verdict.outcome.message, code)))
    verdict.traits.push_back(std::move(code));
}

void add_reports(Verdict& verdict, SanitizerReports reports, const Texts& places, bool fails) {
  Outcome& outcome = verdict.outcome;
  if (reports.count == 0 || outcome.status == Status::not_run) return;
  // UBSan's findings are seldom what ended the test.
  std::ranges::stable_partition(reports.first,
                                [](const SanitizerReport& each) { return !each.is_mild(); });
  std::vector<Difference> shown;
  Texts summaries;
  for (SanitizerReport& report : reports.first) {
    for (Stack& stack : report.stacks) shorten(stack, places);
    summaries.push_back(summary_of(report));
    if (summaries.size() <= most_shown_reports)
      std::ranges::move(report.stacks, std::back_inserter(shown));
  }
  add_evidence(verdict, std::move(shown));
  drop_shadow_bytes(verdict);
  if (const std::uint64_t more = reports.count - std::min(summaries.size(), most_shown_reports);
      more != 0)
    verdict.notes.push_back(fmt::format("and {} of a sanitizer", count_of(more, "more report")));
  outcome.particulars.change().sanitizer_reports = reports.count;

  if (fails && outcome.status != Status::fail) {
    outcome.status = Status::fail;
    outcome.cause = Cause::sanitizer;
    outcome.message.clear();
  }
  if (fails) {
    verdict.broke_down = true;
    verdict.spoils_retries = true;  // a race that is seen once is there
    verdict.unacceptable = "a sanitizer has reported a fault in it";
  }
  if (outcome.status == Status::fail || outcome.message.empty())
    outcome.message = summaries.front() + (outcome.message.empty() ? "" : "; " + outcome.message);
  if (reports.is_full()) verdict.traits.push_back(count_of(reports.count, "report"));
  const bool is_in_message = outcome.cause != Cause::check;
  verdict.traits.insert(verdict.traits.end(), summaries.begin() + (is_in_message ? 1 : 0),
                        summaries.end());
}

bool tells_of_crash(const Verdict& verdict) {
  static const Regex crashed(
      R"((?m)Segmentation fault|Bus error|Illegal instruction|Floating point exception|Trace/breakpoint trap|)"
      R"(Bad system call|core dumped|\bAborted(?:\r?$|  )|\bSIG(?:SEGV|ABRT|BUS|ILL|FPE)\b|: Assertion [`'].*' failed)",
      Regex::Unit::byte);
  return crashed.found_in(verdict.outcome.message) || shows(verdict, crashed);
}

}  // namespace assay
