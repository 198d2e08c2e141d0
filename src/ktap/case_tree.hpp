// The open tests of a KTAP stream, outermost first, and what their cases have come to.
//
// Indentation says how tests nest. Where a log has lost it, the headers and plans do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ktap/line.hpp"
#include "match/recent_lines.hpp"
#include "model/verdict.hpp"

namespace assay::ktap {

inline constexpr std::size_t deepest_case = 100;

struct FailedCase {
  std::string path;  // such as SUITE.CASE
  std::string remark;
  std::vector<std::string> diagnostics;
};

// Of some cases. As in KUnit's parser, only those without cases of their own are counted.
struct CaseTotals {
  Checks checks;
  std::vector<FailedCase> failed;    // the first ones only
  std::uint64_t omitted_hash = 0;    // of the others
  std::optional<FailedCase> broken;  // the first to break the protocol; its remark says how
  std::string skip_reason;           // the last

  // `parent` is the name of the test that has those cases; it may be empty.
  void add(CaseTotals inner, std::string_view parent);
};

class CaseTree {
 public:
  void add_version(std::size_t indent);
  void add_subtest(std::size_t indent, std::string_view name);
  void add_plan(const KtapLine& line);
  // `quoted` is what the case has printed behind "# ", as kselftest's do; it may be null.
  void add_result(const KtapLine& line, const RecentLines& diagnostics, CaseTotals* quoted);

  // Nothing but a version line has come.
  bool is_untouched() const { return levels_.size() == 1 && levels_.front().is_fresh(); }
  // No result is known to be missing.
  bool is_complete() const;
  bool has_plan() const { return levels_.front().planned.has_value(); }
  std::size_t depth() const { return levels_.size(); }
  // The innermost open test, from its "# Subtest" line; may be empty.
  const std::string& open_name() const { return levels_.back().name; }

  // "in SUITE.CASE" for the case that is running, whose name is `started` if that is known.
  std::string place(std::string_view started) const;

  // Tests that are still open are counted as far as they got.
  CaseTotals finish();

 private:
  struct OpenTest {
    std::size_t indent = 0;
    bool has_version = false;
    std::string name;
    std::optional<std::uint64_t> planned;
    std::uint64_t count = 0;
    std::string last_case;
    CaseTotals totals;

    bool is_fresh() const { return !planned && count == 0; }
    bool is_short() const { return planned.value_or(0) > count; }
    void blame(std::string problem);
    void check_plan();
  };

  void go_in_to(std::size_t indent);
  void abandon_beyond(std::size_t indent);
  void abandon_last();
  void open(OpenTest test);
  bool goes_out_to(std::size_t indent);
  bool ends_unindented_test(const KtapLine& result) const;
  bool starts_next_stream();

  std::vector<OpenTest> levels_{1};
};

}  // namespace assay::ktap
