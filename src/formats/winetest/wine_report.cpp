#include "formats/winetest/wine_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ending.hpp"
#include "match/console.hpp"

namespace assay::winetest {
namespace {

constexpr std::string_view failure_mark = "Test failed: ";
constexpr std::string_view fixed_mark = "Test succeeded inside todo block: ";
constexpr std::size_t most_shown_lines = 100;
constexpr std::size_t longest_shown_line = 2000;

// "FILE:LINE:" starts a check's line. Under WINETEST_TIME, the seconds follow it.
struct CheckLine {
  std::string_view file;
  std::size_t line = 0;
  std::string_view text;
};

std::optional<CheckLine> check_line_in(std::string_view text) {
  const std::string_view file = text.substr(0, text.find_first_of(": "));
  text.remove_prefix(file.size());
  const auto number = consume(text, ":") ? consume_number(text) : std::nullopt;
  if (!number || !contains(file, '.') || !consume(text, ":")) return std::nullopt;
  return CheckLine{file, *number, trim(text.substr(std::min(text.find(' '), text.size())))};
}

// A message without a newline puts the next one on its line, so a check's may start anywhere in it.
bool has_mark(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == 0 || at == std::string_view::npos) return at == 0;
  const std::string_view before = trim_right(line.substr(0, at));
  const std::string_view place = before.substr(0, before.find_last_not_of("0123456789.") + 1);
  return (place.size() > 1 && place.ends_with(':') && is_digit(place[place.size() - 2])) ||
         has_mark(line.substr(at + 1), mark);
}

// The number just before the first `words`.
std::optional<std::uint64_t> number_before(std::string_view words, std::string_view line) {
  const std::size_t end = line.find(words);
  if (end == std::string_view::npos) return std::nullopt;
  line = line.substr(0, end);
  line.remove_prefix(line.find_last_not_of("0123456789") + 1);
  return consume_number(line);
}

void add_up(std::uint64_t& sum, std::uint64_t more) {
  sum += std::min<std::uint64_t>(more, UINT32_MAX);
}

}  // namespace

std::vector<std::string> units_in(std::string_view list) {
  constexpr std::string_view header = "Valid test names:";
  const std::size_t start = list.find(header);
  if (start == std::string_view::npos) return {};
  std::vector<std::string> units;
  for (const std::string_view line : split_lines(list.substr(start + header.size()))) {
    if (line.starts_with("    ") && split_words(line).size() == 1) units.emplace_back(trim(line));
  }
  return units;
}

void WineReport::feed(std::string_view bytes) {
  lines_.feed(bytes, [this](std::string_view line) { take_line(line); });
}

// "0020:atom: 90 tests executed (6 marked as todo, 0 as flaky, 0 failures), 0 skipped." Older
// versions lack the process, or the flaky count.
void WineReport::take_summary(std::string_view line) {
  const std::size_t at = line.find(" tests executed (");
  if (at == std::string_view::npos) return;
  const std::string_view counts = line.substr(at);
  const auto total = number_before(" tests executed (", line);
  const auto todo = number_before(" marked as todo", counts);
  const auto failed = number_before(" failure", counts);
  const auto skipped = number_before(" skipped", counts);
  const std::size_t colon = line.rfind(':', at);
  if (!total || !todo || !failed || !skipped || colon == std::string_view::npos) return;
  add_up(summed_.total, *total);
  add_up(summed_.todo, *todo);
  add_up(summed_.failed, *failed);
  add_up(summed_.skipped, *skipped);
  const std::string_view source = line.substr(0, colon);
  if (source.substr(source.find_last_of(": ") + 1) == unit_) {
    has_summary_ = true;
    after_summary_.clear();
  }
}

void WineReport::take_line(std::string_view raw) {
  const std::string plain = without_colours(raw);
  const std::string_view line = trim(plain);
  const std::optional<CheckLine> check = check_line_in(line);
  std::string_view text = check ? check->text : line;
  if (check) after_summary_ = fmt::format("{}:{}", check->file, check->line);

  const bool is_exception = contains(text, "unhandled exception ") &&
                            (check ? text.starts_with("unhandled") : contains(text, " at "));
  if (is_exception && exception_.empty())
    exception_ = clip(text.substr(text.find("unhandled")), 200);
  if (const bool fails = has_mark(line, failure_mark); fails || has_mark(line, fixed_mark)) {
    ++(fails ? failed_lines_ : fixed_lines_);
    if (shown_.size() < most_shown_lines) {
      shown_.push_back({std::string(check ? check->file : ""), check ? check->line : 0,
                        clip(text, longest_shown_line)});
    } else {
      omitted_.omit(after_summary_);
    }
  } else if (consume(text, "Test marked todo: ")) {
    if (first_todo_.empty()) first_todo_ = clip(after_summary_ + ": " + std::string(text), 200);
  } else if (consume(text, "Tests skipped: ")) {
    if (skip_reason_.empty()) skip_reason_ = clip(text, 200);
  } else if (text.starts_with("Test marked flaky: ") ||
             text.starts_with("Test succeeded inside flaky")) {
    ++flaky_lines_;
  } else if (const auto count = number_before(" failures in child process", text); count && check) {
    add_up(passed_on_, *count);
  }
  take_summary(line);
}

Checks WineReport::checks() const {
  Checks checks = summed_;
  // A child that gave no summary has its failures in its parent's only.
  const std::uint64_t twice = std::min(passed_on_, checks.failed / 2);
  checks.failed = std::max(checks.failed - twice, failed_lines_ + fixed_lines_) - fixed_lines_;
  checks.todo_passed = fixed_lines_;
  checks.todo += fixed_lines_;
  checks.total = std::max(checks.total - std::min(twice, checks.total) + checks.skipped,
                          checks.failed + checks.todo + checks.skipped);
  return checks;
}

Verdict WineReport::finish(int exit_code, const std::string& exit_problem) {
  take_line(lines_.rest());
  const Checks all = checks();
  if (!exception_.empty() || !has_summary_) {
    const std::string what = !exception_.empty() ? exception_
                                                 : fmt::format("no summary for {}, and {}", unit_,
                                                               exit_code_text(exit_code));
    Verdict verdict =
        failure(exit_code != 0 || !exception_.empty() ? Cause::exit_code : Cause::protocol,
                what + (after_summary_.empty() ? "" : "; last at " + after_summary_));
    verdict.broke_down = true;
    return verdict;
  }
  if (all.failed != 0) {
    return failure(Cause::check,
                   fmt::format("{} of {} failed", all.failed, count_of(all.total, "check")));
  }
  if (all.todo_passed != 0) {
    return failure(Cause::known_bug_fixed,
                   fmt::format("{} passed inside todo_wine", count_of(all.todo_passed, "check")));
  }
  if (!exit_problem.empty()) return failure(Cause::exit_code, exit_problem);
  if (!after_summary_.empty()) {
    Verdict verdict = failure(
        Cause::protocol,
        fmt::format("no summary follows {}, so the one before it is a child's", after_summary_));
    verdict.broke_down = true;
    return verdict;
  }
  if (all.todo != 0) {
    return verdict_of(
        Status::known_bug,
        fmt::format("known bug: {} inside todo_wine{}{}", count_of(all.todo, "failure"),
                    first_todo_.empty() ? "" : ", first at ", first_todo_));
  }
  if (summed_.total == 0 && summed_.skipped != 0)
    return verdict_of(Status::skip, skip_reason_.empty() ? no_skip_reason : skip_reason_);
  Verdict verdict = verdict_of(Status::pass);
  if (summed_.total == 0) verdict.notes.emplace_back("nothing was checked");
  return verdict;
}

void WineReport::add_findings(Verdict& verdict, const Texts& source_places) const {
  verdict.outcome.checks = checks();
  if (flaky_lines_ != 0)
    verdict.notes.push_back(count_of(flaky_lines_, "check") + " marked as flaky went wrong");
  if (verdict.outcome.status != Status::fail || shown_.empty()) return;
  add_assertions(verdict, shown_, source_places);
  std::get<CheckDifference>(verdict.differences.back()).omit(omitted_);
}

}  // namespace assay::winetest
