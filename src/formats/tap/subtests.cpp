#include "formats/tap/subtests.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace assay::tap {
namespace {

constexpr std::size_t kept_checks = 100;
constexpr std::size_t kept_details = 100;
constexpr std::size_t kept_text = 1000;

void adopt(CheckDifference& parent, CheckDifference children) {
  parent.omit(children);
  for (FailedCheck& check : children.checks) {
    if (parent.checks.size() < kept_checks) {
      parent.checks.push_back(std::move(check));
    } else {
      parent.omit(check.line);
    }
  }
}

// A subtest may leave out its plan: its parent's point vouches for it.
std::vector<std::string> problems_of(const Totals& subtest) {
  std::vector<std::string> texts;
  for (const Problem& problem : subtest.problems) {
    if (problem.kind != Problem::Kind::no_plan && texts.size() < kept_details) {
      texts.push_back("subtest: " + describe(problem));
    }
  }
  return texts;
}

}  // namespace

Subtests::Subtests(const std::uint64_t& line_number) : line_number_(line_number) { open(0); }

Document& Subtests::open(std::size_t depth) {
  details_ = nullptr;
  while (levels_.size() <= depth) levels_.push_back({Document(line_number_)});
  return levels_[depth].document;
}

// Returns the subtest just below `depth`. Any deeper ones never ended, and are only shown.
Subtests::Level Subtests::close_below(std::size_t depth, Dialect dialect) {
  while (true) {
    Level closed = std::move(levels_.back());
    levels_.pop_back();
    if (closed.held_plan) closed.document.add_plan(classify(*closed.held_plan, dialect));
    closed.document.finish();
    if (levels_.size() == depth + 1) return closed;
    adopt(levels_.back().failures, std::move(closed.failures));
  }
}

void Subtests::check_name(Level& level, const Line& line) {
  std::string_view text = line.text;
  if (consume(text, "- ") || text == "-") text = text == "-" ? "" : trim_left(text);
  const std::string description = unescape(text);
  const std::string name = unescape(*level.announced);
  // Producers append such things as "# time=3ms", and a skip may drop the name.
  if (description == name || description.starts_with(name.empty() ? "#" : name + " #") ||
      (description.empty() && line.directive != Directive::none)) {
    return;
  }
  level.document.add_problem({.text = fmt::format(R"(the subtest "{}" ends with the check "{}")",
                                                  name, clip(description, kept_text))});
}

Point Subtests::add_point(std::size_t depth, const Line& line, std::string_view raw,
                          Dialect dialect) {
  details_ = nullptr;
  Document& document = at(depth);
  if (depth < this->depth()) return add_closing_point(depth, line, raw, dialect);
  levels_[depth].announced.reset();
  const Point point = document.add_point(line, dialect, false);
  if (!point.passed) add_failure(depth, line, raw, point, {});
  output_.clear();
  return point;
}

Point Subtests::add_closing_point(std::size_t depth, const Line& line, std::string_view raw,
                                  Dialect dialect) {
  Level subtest = close_below(depth, dialect);
  Level& level = levels_[depth];
  Inside inside{std::move(subtest.failures), problems_of(subtest.document.totals())};
  inside.broken = dialect == Dialect::v14 &&
                  (subtest.document.totals().checks.failed != 0 || !inside.problems.empty());
  if (dialect == Dialect::v14 && level.announced) check_name(level, line);
  level.held_plan.reset();
  level.announced.reset();
  const Point point = level.document.add_point(line, dialect, inside.broken);
  if (!point.passed) add_failure(depth, line, raw, point, std::move(inside));
  output_.clear();
  return point;
}

void Subtests::add_failure(std::size_t depth, const Line& line, std::string_view raw,
                           const Point& point, Inside inside) {
  Level& level = levels_[depth];
  std::vector<FailedCheck>& checks = level.failures.checks;
  if (checks.size() >= kept_checks) {
    level.failures.omit(raw);
    return adopt(level.failures, std::move(inside.failures));
  }
  if (line.ok || point.directive == Directive::todo) {
    inside.problems.emplace_back(inside.broken ? "fails because its subtest did"
                                               : "is beyond the plan");
  }
  const std::size_t index = checks.size();
  checks.push_back({depth, clip(unescape(trim(raw)), kept_text), std::move(inside.problems)});
  adopt(level.failures, std::move(inside.failures));
  details_ = &checks[index].details;
  own_details_ = details_->size();
  if (output_.empty()) return;
  details_->emplace_back("printed before it:");
  for (const std::string& each : output_.lines()) details_->push_back("  " + each);
}

void Subtests::add_plan(std::size_t depth, const Line& line, Dialect dialect) {
  details_ = nullptr;
  Document& document = at(depth);
  if (dialect == Dialect::v14 && depth < this->depth() && !levels_[depth].held_plan) {
    levels_[depth].held_plan = fmt::format("1..{} # {}", line.number.value_or(0), line.reason);
  } else {
    document.add_plan(line);
  }
}

void Subtests::announce(std::size_t depth, std::string_view name) {
  details_ = nullptr;
  if (depth == this->depth()) levels_[depth].announced = clip(name, kept_text);
}

void Subtests::add_detail(std::string_view text) {
  if (details_ == nullptr || own_details_ > kept_details) return;
  details_->insert(details_->begin() + static_cast<std::ptrdiff_t>(own_details_),
                   own_details_ < kept_details ? clip(text, kept_text) : "…");
  ++own_details_;
}

// Those straight after a failed check are its own.
void Subtests::add_comment(std::string_view line) {
  if (details_ == nullptr || !output_.empty()) output_.add(line);
  add_detail(trim(line));
}

CheckDifference Subtests::finish(Dialect dialect) {
  details_ = nullptr;
  Level& top = levels_.front();
  if (depth() > 0) {
    adopt(top.failures, close_below(0, dialect).failures);
    if (dialect == Dialect::v14 && top.announced) {
      top.document.add_problem(
          {.text = fmt::format(R"(the subtest "{}" never ends)", *top.announced)});
    }
  }
  if (top.held_plan) top.document.add_plan(classify(*top.held_plan, dialect));
  top.document.finish();
  return std::move(top.failures);
}

}  // namespace assay::tap
