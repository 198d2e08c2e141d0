#include "standin/prove/report.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "sys/clock.hpp"
#include "sys/process.hpp"

namespace assay::prove {
namespace {

constexpr std::string_view hanging_indent = "                ";
constexpr std::size_t shown_parse_errors = 5;

std::string time_stamp() { return local_time(unix_time(), "[%T]"); }

std::string parse_error_text(const tap::Problem& problem) {
  using enum tap::Problem::Kind;
  const std::uint64_t a = problem.a;
  const std::uint64_t b = problem.b;
  switch (problem.kind) {
    case no_plan: return "No plan found in TAP output";
    case second_plan: return "More than one plan found in TAP output";
    case plan_in_middle:
      return fmt::format("Plan (1..{}) must be at the beginning or end of the TAP output", a);
    case wrong_count: return fmt::format("Bad plan.  You planned {} tests but ran {}.", a, b);
    case out_of_sequence:
      return fmt::format("Tests out of sequence.  Found ({}) but expected ({})", a, b);
    case late_version: return "If TAP version is present it must be the first line of output";
    case old_version:
      return fmt::format("Explicit TAP version must be at least 13. Got version {}", a);
    case new_version:
      return fmt::format("TAP specified version {} but we don't know about versions later than 14",
                         a);
    case not_tap: return fmt::format(R"(Unknown TAP token: "{}")", problem.text);
    default: return tap::describe(problem);
  }
}

int exit_code_of(int wait_status) { return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 0; }

std::string wait_status_text(int status) {
  if (status == 0) return "0";
  if (WIFEXITED(status)) return fmt::format("{} (exited {})", status, WEXITSTATUS(status));
  return fmt::format("{} (Signal: {}{})", status, signal_name(WTERMSIG(status)),
                     WCOREDUMP(status) != 0 ? ", dumped core" : "");
}

}  // namespace

void NumberList::add(std::uint64_t number) {
  if (!runs_.empty() && runs_.back().second + 1 == number) {
    runs_.back().second = number;
  } else {
    runs_.emplace_back(number, number);
  }
}

std::vector<std::string> NumberList::ranges() const {
  auto runs = runs_;
  std::ranges::sort(runs);
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::uint64_t first = runs[i].first;
    while (i + 1 < runs.size() && runs[i + 1].first == runs[i].second + 1) ++i;
    const std::uint64_t last = runs[i].second;
    texts.push_back(first == last ? std::to_string(first) : fmt::format("{}-{}", first, last));
  }
  return texts;
}

Stopwatch::Stopwatch() : start_(run_time()) { times(&cpu_); }

double Stopwatch::seconds() const { return run_time() - start_; }

std::string Stopwatch::cpu_text() const {
  tms now{};
  times(&now);
  const auto since = [&](clock_t tms::* field) {
    return static_cast<double>(now.*field - cpu_.*field) /
           static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  const double user = since(&tms::tms_utime);
  const double system = since(&tms::tms_stime);
  const double child_user = since(&tms::tms_cutime);
  const double child_system = since(&tms::tms_cstime);
  return fmt::format("({:5.2f} usr {:5.2f} sys + {:5.2f} cusr {:5.2f} csys = {:5.2f} CPU)", user,
                     system, child_user, child_system, user + system + child_user + child_system);
}

bool FileResult::has_problems() const {
  return totals.checks.failed != 0 || totals.problem_count != 0 ||
         (wait_status != 0 && !totals.ignore_exit);
}

bool ProveReport::shows(const tap::Line& line, const tap::Point& point) const {
  if (options_.verbosity < 0 || line.kind == tap::Kind::bail_out) return false;
  return options_.verbosity > 0 ||
         (options_.failures && line.kind == tap::Kind::point && !point.passed) ||
         (options_.comments && line.kind == tap::Kind::comment) ||
         (options_.directives && line.directive != tap::Directive::none);
}

void ProveReport::open_file(const std::string& name) {
  if (options_.verbosity < -1) return;
  if (options_.timer) page_.put(time_stamp() + " ");
  page_.put_stream(fmt::format("{} {} ", name, std::string(longest_name_ + 2 - name.size(), '.')));
}

void ProveReport::close_file(const FileResult& result, bool after_lines) {
  if (options_.verbosity < -1) return;
  if (const auto& reason = result.totals.skip_all) {
    page_.put_stream(fmt::format("skipped: {}\n", reason->empty() ? "(no reason given)" : *reason));
  } else if (result.has_problems()) {
    if (!after_lines) page_.line();
    explain_failure(result);
  } else {
    page_.line("ok" + result.timing);
  }
}

void ProveReport::explain_failure(const FileResult& result) {
  const Checks& checks = result.totals.checks;
  const std::uint64_t total = result.totals.planned.value_or(checks.total);
  // Those that never ran count as failed.
  const auto failed = static_cast<std::int64_t>(checks.failed + total - checks.total);
  if (const int code = exit_code_of(result.wait_status)) {
    page_.line(fmt::format("Dubious, test returned {} (wstat {}, {:#x})", code, result.wait_status,
                           result.wait_status),
               Ink::red);
  }
  if (failed != 0) {
    page_.put(fmt::format("Failed {}/{} subtests ", failed, total), Ink::red);
    if (total == 0) page_.put_raw("\nNo tests run!");
  } else {
    page_.put(total != 0 ? fmt::format("All {} subtests passed ", total) : "No subtests run ",
              Ink::red);
  }
  if (checks.skipped != 0) {
    page_.put_raw(
        fmt::format("\n\t(less {}: {} okay)", count_of(checks.skipped, "skipped subtest"),
                    static_cast<std::int64_t>(checks.total - checks.failed - checks.skipped)));
  }
  if (checks.todo_passed != 0) {
    page_.put_raw(
        fmt::format("\n\t({} unexpectedly succeeded)", count_of(checks.todo_passed, "TODO test")));
  }
  page_.line();
}

void ProveReport::list_numbers(std::string_view title, const NumberList& numbers, Ink ink) {
  constexpr std::size_t line_length = 40;
  std::string line;
  const auto flush = [&] {
    if (line.empty()) return;
    page_.put(std::exchange(title, hanging_indent), ink).line(line.substr(0, line.size() - 2), ink);
    line.clear();
  };
  for (const std::string& range : numbers.ranges()) {
    if (line.size() >= line_length) flush();
    line += range + ", ";
  }
  flush();
}

void ProveReport::summarise_file(const FileResult& result) {
  const tap::Totals& totals = result.totals;
  if (!result.has_problems() && totals.checks.todo_passed == 0 && result.wait_status == 0) return;
  page_.put_stream(result.name);
  page_.put(std::string(std::max<std::size_t>(longest_name_ - result.name.size(), 1), ' '));
  page_.line(fmt::format("(Wstat: {} Tests: {} Failed: {})", wait_status_text(result.wait_status),
                         totals.checks.total, totals.checks.failed),
             result.has_problems() ? Ink::red : Ink::plain);
  list_numbers(totals.checks.failed == 1 ? "  Failed test:  " : "  Failed tests:  ", result.failed,
               Ink::red);
  list_numbers("  TODO passed:   ", result.todo_passed, Ink::plain);
  if (const int code = exit_code_of(result.wait_status)) {
    page_.line(fmt::format("  Non-zero exit status: {}", code), Ink::red);
  } else if (result.wait_status != 0) {
    page_.line(fmt::format("  Non-zero wait status: {}", result.wait_status), Ink::red);
  }
  const bool all = options_.all_parse_errors || totals.problems.size() <= shown_parse_errors;
  for (std::size_t i = 0; i < (all ? totals.problems.size() : shown_parse_errors); ++i) {
    page_.put(i == 0 ? "  Parse errors: " : hanging_indent, Ink::red);
    page_.put_stream(parse_error_text(totals.problems[i]) + "\n");
  }
  if (all) return;
  page_.line(fmt::format("Displayed the first {} of {} TAP syntax errors.", shown_parse_errors,
                         totals.problem_count),
             Ink::red);
  page_.line("Re-run prove with the -p option to see them all.", Ink::red);
}

void ProveReport::summarise(std::span<const FileResult> results, const Stopwatch& stopwatch,
                            bool complete) {
  std::uint64_t total = 0;
  bool failed = false;
  bool todo_passed = false;
  for (const FileResult& result : results) {
    total += result.totals.checks.total;
    failed = failed || result.has_problems();
    todo_passed = todo_passed || result.totals.checks.todo_passed != 0;
  }
  if (options_.timer) page_.line(time_stamp());
  if (complete && !failed && total != 0) page_.line("All tests successful.", Ink::green);
  if (failed || todo_passed) {
    page_.put_raw("\nTest Summary Report\n-------------------\n");
    for (const FileResult& result : results) summarise_file(result);
  }
  page_.line(fmt::format("Files={}, Tests={}, {:2.0f} wallclock secs {}", results.size(), total,
                         stopwatch.seconds(), stopwatch.cpu_text()));
  page_.put("Result: ").line(failed || !complete ? "FAIL" : total != 0 ? "PASS" : "NOTESTS");
}

}  // namespace assay::prove
