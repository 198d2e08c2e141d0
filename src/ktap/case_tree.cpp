#include "ktap/case_tree.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <utility>

#include "model/text.hpp"

namespace assay::ktap {
namespace {

constexpr std::size_t most_failed_cases = 100;
constexpr std::size_t longest_case_name = 300;

std::string path_of(std::string_view parent, std::string_view name) {
  return fmt::format("{}{}{}", parent, parent.empty() || name.empty() ? "" : ".", name);
}

std::string name_in(const KtapLine& result, std::uint64_t count) {
  return result.text.empty() ? fmt::format("case {}", count) : clip(result.text, longest_case_name);
}

bool has_failed(const KtapLine& result) {
  return result.mark == KtapLine::Mark::error ||
         (!result.ok && result.mark == KtapLine::Mark::none);
}

void count_case(const KtapLine& result, Checks& checks) {
  using enum KtapLine::Mark;
  ++checks.total;
  if (has_failed(result)) ++checks.failed;
  if (result.mark == skip) ++checks.skipped;
  if (result.mark == expected_failure || result.mark == todo) ++checks.todo;
  if (result.mark == todo && result.ok) ++checks.todo_passed;
}

// What a test's own result adds to those of its cases.
void settle_parent(const KtapLine& result, CaseTotals& inner, const RecentLines& diagnostics) {
  using enum KtapLine::Mark;
  const bool is_excused = result.mark == expected_failure || (result.mark == todo && !result.ok);
  if (inner.checks.failed == 0) {
    if (has_failed(result) || is_excused) count_case(result, inner.checks);
    if (has_failed(result))
      inner.failed.push_back({"", clip(result.remark, longest_case_name), diagnostics.lines()});
  } else if (is_excused) {
    inner.checks.todo += std::exchange(inner.checks.failed, 0);
    inner.failed.clear();
    inner.omitted_hash = 0;
  }
}

}  // namespace

void CaseTotals::add(CaseTotals inner, std::string_view parent) {
  for (const auto member :
       {&Checks::total, &Checks::failed, &Checks::skipped, &Checks::todo, &Checks::todo_passed})
    checks.*member += inner.checks.*member;
  for (FailedCase& each : inner.failed) {
    each.path = path_of(parent, each.path);
    if (failed.size() < most_failed_cases) {
      failed.push_back(std::move(each));
    } else {
      omitted_hash = chained_hash(omitted_hash, stable_hash(each.path));
    }
  }
  if (inner.omitted_hash != 0)
    omitted_hash =
        chained_hash(chained_hash(omitted_hash, stable_hash(parent)), inner.omitted_hash);
  if (!broken && inner.broken) {
    inner.broken->path = path_of(parent, inner.broken->path);
    broken = std::move(inner.broken);
  }
  if (!inner.skip_reason.empty()) skip_reason = std::move(inner.skip_reason);
}

void CaseTree::OpenTest::blame(std::string problem) {
  if (!totals.broken) totals.broken = {"", std::move(problem)};
}

void CaseTree::OpenTest::check_plan() {
  if (planned && *planned != count)
    blame(fmt::format("planned {} but ran {}", count_of(*planned, "case"), count));
}

void CaseTree::open(OpenTest test) {
  if (levels_.size() > deepest_case) {
    levels_.back().blame(fmt::format("tests are nested past the limit of {}", deepest_case));
  } else {
    levels_.push_back(std::move(test));
  }
}

void CaseTree::abandon_last() {
  OpenTest last = std::move(levels_.back());
  levels_.pop_back();
  last.check_plan();
  last.blame(last.name.empty() ? "a nested test has no result line" : "it has no result line");
  levels_.back().totals.add(std::move(last.totals), last.name);
}

void CaseTree::abandon_beyond(std::size_t indent) {
  while (levels_.size() > 1 && levels_.back().indent > indent) abandon_last();
}

// In TAP 14, "# Subtest" may stand further out than the test's cases.
void CaseTree::go_in_to(std::size_t indent) {
  OpenTest& last = levels_.back();
  if (indent <= last.indent) return;
  if (last.is_fresh() && !last.name.empty()) {
    last.indent = indent;
  } else {
    open({.indent = indent});
  }
}

// Whether a result there belongs to the innermost test. That then has a parent at this indentation.
bool CaseTree::goes_out_to(std::size_t indent) {
  while (levels_.size() > 1 && levels_.end()[-2].indent > indent) abandon_last();
  if (levels_.back().indent <= indent) return false;
  OpenTest* parent = levels_.size() > 1 ? &levels_.end()[-2] : nullptr;
  if (parent != nullptr && parent->is_fresh() && !parent->name.empty()) parent->indent = indent;
  if (parent == nullptr || parent->indent < indent)
    levels_.insert(levels_.end() - 1, {.indent = indent});
  return true;
}

bool CaseTree::ends_unindented_test(const KtapLine& result) const {
  const OpenTest& last = levels_.back();
  if (levels_.size() > 1 ? levels_.end()[-2].indent != last.indent : last.name.empty())
    return false;
  const bool is_next = result.number.value_or(last.count + 1) == last.count + 1;
  const bool has_its_name = !last.name.empty() && result.text == last.name;
  return last.planned ? !last.is_short() || (has_its_name && !is_next) : has_its_name || !is_next;
}

// Each module that KUnit tests, and each collection of kselftest, prints a stream of its own.
bool CaseTree::starts_next_stream() {
  OpenTest& top = levels_.front();
  if (!is_complete() || top.is_fresh()) return false;
  top.check_plan();
  top.planned.reset();
  top.count = 0;
  return true;
}

void CaseTree::add_version(std::size_t indent) {
  abandon_beyond(indent);
  OpenTest& last = levels_.back();
  const bool is_its_own = last.is_fresh() && (!last.has_version || indent <= last.indent);
  if (is_its_own || (indent <= last.indent && starts_next_stream())) {
    last.indent = indent;
    last.has_version = true;
  } else {
    open({.indent = std::max(indent, last.indent), .has_version = true});
  }
}

void CaseTree::add_subtest(std::size_t indent, std::string_view name) {
  abandon_beyond(indent);
  OpenTest& last = levels_.back();
  if (last.is_fresh() && last.has_version && last.name.empty() && indent == last.indent) {
    last.name = clip(name, longest_case_name);
  } else {
    open({.indent = std::max(indent, last.indent), .name = clip(name, longest_case_name)});
  }
}

void CaseTree::add_plan(const KtapLine& line) {
  abandon_beyond(line.indent);
  go_in_to(line.indent);
  OpenTest& last = levels_.back();
  if (last.planned && !starts_next_stream()) return last.blame("it has more than one plan");
  last.planned = line.number;
  if (line.mark == KtapLine::Mark::skip) last.totals.skip_reason = clip(line.remark, kibibyte);
}

void CaseTree::add_result(const KtapLine& line, const RecentLines& diagnostics,
                          CaseTotals* quoted) {
  bool closes = goes_out_to(line.indent);
  if (!closes && line.indent == levels_.back().indent) closes = ends_unindented_test(line);
  if (!closes) go_in_to(line.indent);
  std::optional<OpenTest> closed;
  if (closes) {
    closed = std::move(levels_.back());
    levels_.pop_back();
    if (levels_.empty()) levels_.push_back({.indent = line.indent});
    closed->check_plan();
  }

  OpenTest& test = levels_.back();
  // The results that KUnit keeps in debugfs are each a first case, with nothing around it.
  if (closed && levels_.size() == 1 && !test.planned && line.number == 1U) test.count = 0;
  ++test.count;
  if (line.number && line.number != test.count)
    test.blame(fmt::format("case number {} where {} was due", *line.number, test.count));
  test.last_case = line.text.substr(0, longest_case_name);
  if (!closed && quoted == nullptr && line.ok && line.mark == KtapLine::Mark::none) {
    ++test.totals.checks.total;
    return;
  }

  CaseTotals inner = closed ? std::move(closed->totals) : CaseTotals{};
  if (quoted != nullptr) inner.add(std::move(*quoted), "");
  // KUnit's parser does not count a test that announces cases and has none.
  const bool is_empty_parent =
      closed && closed->count == 0 && line.ok && line.mark == KtapLine::Mark::none;
  if (inner.checks.total != 0 || has_failed(line)) {
    settle_parent(line, inner, diagnostics);
  } else if (!is_empty_parent) {
    count_case(line, inner.checks);
  }
  if (line.mark == KtapLine::Mark::skip && inner.skip_reason.empty())
    inner.skip_reason = clip(line.remark, kibibyte);
  test.totals.add(std::move(inner), name_in(line, test.count));
}

bool CaseTree::is_complete() const {
  return levels_.size() == 1 && levels_.front().name.empty() && !levels_.front().is_short();
}

std::string CaseTree::place(std::string_view started) const {
  std::string path;
  std::string previous;
  for (const OpenTest& test : levels_) {
    path = path_of(path, test.name);
    if (!test.last_case.empty()) previous = path_of(path, test.last_case);
  }
  const OpenTest& last = levels_.back();
  if (!started.empty()) return "in " + path_of(path, started);
  const std::string after = previous.empty() ? "" : "after " + previous;
  if (!last.is_short()) {
    if (path.empty()) return after.empty() ? "before its first case" : after;
    return fmt::format("in {}{}{}", path, after.empty() ? "" : ", ", after);
  }
  return fmt::format("in case {} of {}{}{}{}{}", last.count + 1, *last.planned,
                     path.empty() ? "" : " in ", path, after.empty() ? "" : ", ", after);
}

CaseTotals CaseTree::finish() {
  // The caller reports where an incomplete stream ends.
  if (is_complete()) levels_.front().check_plan();
  for (; levels_.size() > 1; levels_.pop_back())
    levels_.end()[-2].totals.add(std::move(levels_.back().totals), levels_.back().name);
  CaseTotals all;
  all.add(std::move(levels_.front().totals), levels_.front().name);
  return all;
}

}  // namespace assay::ktap
