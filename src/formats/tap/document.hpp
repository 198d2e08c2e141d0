// The rules for plans and check numbers in one TAP document: the whole stream, or one subtest.
#pragma once

#include <map>
#include <set>

#include "formats/tap/problem.hpp"
#include "formats/tap/syntax.hpp"
#include "model/verdict.hpp"

namespace assay::tap {

// A test point as it was counted.
struct Point {
  std::uint64_t number = 0;
  bool passed = false;  // a failing TODO passes; a point beyond the plan does not
  Directive directive = Directive::none;
};

struct Totals {
  Checks checks;
  std::optional<std::uint64_t> planned;
  std::optional<std::string> skip_all;  // the reason, which may be empty
  std::vector<Problem> problems;        // the first ones only
  std::uint64_t problem_count = 0;
  bool ignore_exit = false;  // by pragma
};

class Document {
 public:
  // `line_number` is the stream's count of lines, which problems refer to.
  explicit Document(const std::uint64_t& line_number) : line_number_(&line_number) {}

  // `broken_subtest`: the point closes a subtest that did not pass.
  Point add_point(const Line& line, Dialect dialect, bool broken_subtest);
  // Just after a point: how many more, each "ok" with the next number, would only raise the count.
  std::uint64_t room_for_passes() const;
  void add_passes(std::uint64_t count);
  void add_plan(const Line& line);
  void add_pragmas(const Line& line, Dialect dialect);
  void add_non_tap(std::string_view line);
  void add_problem(Problem problem);
  void finish();

  bool started() const { return totals_.planned || totals_.checks.total != 0; }
  const Totals& totals() const { return totals_; }

 private:
  bool note_number(std::uint64_t number);

  const std::uint64_t* line_number_;
  Totals totals_;
  bool plan_came_last_ = false;
  bool strict_ = false;
  std::set<std::uint64_t> planned_todo_;
  std::map<std::uint64_t, std::uint64_t> numbers_;  // first to last of each run seen; version 14
};

}  // namespace assay::tap
