// The lines that prove prints. Makefiles and CI scripts match them, so they are the same to the
// letter.
#pragma once

#include <sys/times.h>

#include "formats/tap/parser.hpp"
#include "report/page.hpp"
#include "standin/prove/options.hpp"

namespace assay::prove {

// Check numbers, as runs of neighbours.
class NumberList {
 public:
  void add(std::uint64_t number);
  std::vector<std::string> ranges() const;  // "1-3", "7"

 private:
  std::vector<std::pair<std::uint64_t, std::uint64_t>> runs_;
};

// The time and the CPU time since it was made.
class Stopwatch {
 public:
  Stopwatch();
  double seconds() const;
  std::string cpu_text() const;

 private:
  double start_;
  tms cpu_{};
};

struct FileResult {
  std::string name;
  tap::Totals totals;
  std::optional<std::string> bail_out;
  NumberList failed;
  NumberList todo_passed;
  int wait_status = 0;
  std::string timing;  // for --timer

  bool has_problems() const;
};

class ProveReport {
 public:
  ProveReport(const ProveOptions& options, std::size_t longest_name, Page& page)
      : options_(options), longest_name_(longest_name), page_(page) {}

  // Whether the flags ask to see this line of a test's output.
  bool shows(const tap::Line& line, const tap::Point& point) const;

  // "t/a.t ... "
  void open_file(const std::string& name);
  // `after_lines`: some of the test's lines were printed since open_file().
  void close_file(const FileResult& result, bool after_lines);

  // `complete` is false after a bail-out or an interruption, which is never a pass.
  void summarise(std::span<const FileResult> results, const Stopwatch& stopwatch, bool complete);

 private:
  void explain_failure(const FileResult& result);
  void summarise_file(const FileResult& result);
  void list_numbers(std::string_view title, const NumberList& numbers, Ink ink);

  const ProveOptions& options_;
  std::size_t longest_name_;
  Page& page_;
};

}  // namespace assay::prove
