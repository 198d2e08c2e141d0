// What a unit of a Wine test program prints, and the verdict that follows from it.
#pragma once

#include <string>
#include <vector>

#include "cases/record.hpp"
#include "match/line_splitter.hpp"

namespace assay::winetest {

// From what `PROGRAM --list` prints. Empty if that is no such list.
std::vector<std::string> units_in(std::string_view list);

class WineReport {
 public:
  explicit WineReport(std::string unit) : unit_(std::move(unit)) {}

  void feed(std::string_view bytes);

  // For a process that has exited. `exit_problem` is empty if its code is the expected one.
  Verdict finish(int exit_code, const std::string& exit_problem);
  bool has_failures() const { return summed_.failed + failed_lines_ + fixed_lines_ != 0; }
  // Also after a crash or a timeout: adds the counts, and the lines of the failed checks.
  void add_findings(Verdict& verdict, const Texts& source_places) const;

 private:
  void take_line(std::string_view raw);
  void take_summary(std::string_view line);
  Checks checks() const;

  std::string unit_;
  LineSplitter lines_;
  Checks summed_;                 // of all summaries, in which a todo that passed is a failure
  bool has_summary_ = false;      // of this unit
  std::string after_summary_;     // the place of a check that no summary has followed
  std::vector<Assertion> shown_;  // the first failures, and todos that passed
  CheckDifference omitted_;       // the rest
  std::uint64_t failed_lines_ = 0;
  std::uint64_t fixed_lines_ = 0;
  std::uint64_t flaky_lines_ = 0;
  std::uint64_t passed_on_ = 0;  // the failures of children, which their parents count again
  std::string exception_;
  std::string skip_reason_;
  std::string first_todo_;
};

}  // namespace assay::winetest
