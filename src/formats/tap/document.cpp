#include "formats/tap/document.hpp"

#include <algorithm>
#include <utility>

namespace assay::tap {
namespace {

constexpr std::size_t kept_problems = 1000;

}  // namespace

Point Document::add_point(const Line& line, Dialect dialect, bool broken_subtest) {
  Checks& checks = totals_.checks;
  ++checks.total;
  if (std::exchange(plan_came_last_, false)) {
    add_problem({Problem::Kind::plan_in_middle, totals_.planned.value_or(0)});
  }
  Point point{.number = line.number.value_or(checks.total), .directive = line.directive};
  if (dialect == Dialect::v14) {
    if (!note_number(point.number)) add_problem({Problem::Kind::repeated_number, point.number});
  } else if (point.number != checks.total) {
    add_problem({Problem::Kind::out_of_sequence, point.number, checks.total});
  }
  if (!planned_todo_.empty() && line.number && planned_todo_.erase(*line.number) != 0) {
    point.directive = Directive::todo;
  }

  const bool todo = point.directive == Directive::todo;
  const bool skip = point.directive == Directive::skip;
  const bool ok = line.ok && (!broken_subtest || skip);
  // Version 14 forbids failing a skipped point; prove does fail it.
  const bool excused = todo || (skip && dialect == Dialect::v14);
  point.passed = (ok || excused) && checks.total <= totals_.planned.value_or(UINT64_MAX);
  if (!point.passed) ++checks.failed;
  if (skip) ++checks.skipped;
  if (todo) ++checks.todo;
  if (todo && ok) ++checks.todo_passed;
  return point;
}

std::uint64_t Document::room_for_passes() const {
  const std::uint64_t total = totals_.checks.total;
  const bool in_order = numbers_.empty() || (numbers_.size() == 1 && numbers_.begin()->first == 1 &&
                                             numbers_.begin()->second == total);
  if (!in_order || !planned_todo_.empty()) return 0;
  return std::max(total, totals_.planned.value_or(UINT64_MAX)) - total;
}

void Document::add_passes(std::uint64_t count) {
  totals_.checks.total += count;
  if (!numbers_.empty()) numbers_.begin()->second += count;
}

// False if the number was there before.
bool Document::note_number(std::uint64_t number) {
  const auto next = numbers_.upper_bound(number);
  if (next != numbers_.begin()) {
    std::uint64_t& last = std::prev(next)->second;
    if (number <= last) return false;
    if (number == last + 1) {
      last = number;
      return true;
    }
  }
  numbers_.emplace_hint(next, number, number);
  return true;
}

void Document::add_plan(const Line& line) {
  const bool second = totals_.planned.has_value();
  if (second) add_problem({Problem::Kind::second_plan});
  // prove lets a second plan replace one that came last. The stream fails either way.
  if (second && !plan_came_last_) return;
  plan_came_last_ = !second && totals_.checks.total != 0;
  totals_.planned = line.number;
  if (line.directive == Directive::skip) totals_.skip_all = line.reason;
  if (line.directive != Directive::todo) return;
  std::string_view rest = trim_left(line.text);
  while (const auto number = consume_number(rest)) {
    planned_todo_.insert(*number);
    rest = trim_left(rest);
  }
}

void Document::add_pragmas(const Line& line, Dialect dialect) {
  for (const std::string_view pragma : split_words(line.text, ", \t\r")) {
    const bool on = pragma.front() == '+';
    if (pragma.substr(1) == "strict") strict_ = on;
    if (pragma.substr(1) == "ignore_exit" && dialect == Dialect::v13) totals_.ignore_exit = on;
  }
}

void Document::add_non_tap(std::string_view line) {
  if (strict_) add_problem({.kind = Problem::Kind::not_tap, .text = clip(line, 200)});
}

void Document::add_problem(Problem problem) {
  problem.line = *line_number_;
  if (totals_.problem_count++ < kept_problems) totals_.problems.push_back(std::move(problem));
}

void Document::finish() {
  const auto add = [&](Problem problem) {
    ++totals_.problem_count;
    totals_.problems.push_back(std::move(problem));
  };
  if (!totals_.planned) {
    add({Problem::Kind::no_plan});
    return;
  }
  const std::uint64_t planned = *totals_.planned;
  if (planned != totals_.checks.total) {
    add({Problem::Kind::wrong_count, planned, totals_.checks.total});
  } else if (numbers_.contains(0)) {
    add({Problem::Kind::outside_plan, 0, planned});
  } else if (!numbers_.empty() && numbers_.rbegin()->second > planned) {
    add({Problem::Kind::outside_plan, numbers_.rbegin()->second, planned});
  }
}

}  // namespace assay::tap
