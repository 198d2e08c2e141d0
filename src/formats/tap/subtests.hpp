// The open documents of a stream, outermost first, and the failed checks found in them.
#pragma once

#include "formats/tap/document.hpp"
#include "match/recent_lines.hpp"

namespace assay::tap {

inline constexpr std::size_t deepest_subtest = 100;

// Before version 14, subtests only explain their parent's failure. In version 14 one that failed,
// or broke its plan, also fails a parent that says `ok`.
class Subtests {
 public:
  explicit Subtests(const std::uint64_t& line_number);

  // The document at that depth, which is opened if need be.
  Document& at(std::size_t depth) {
    return depth < levels_.size() ? levels_[depth].document : open(depth);
  }
  const Document& top() const { return levels_.front().document; }
  std::size_t depth() const { return levels_.size() - 1; }

  // It closes the subtests that are deeper.
  Point add_point(std::size_t depth, const Line& line, std::string_view raw, Dialect dialect);
  void add_plan(std::size_t depth, const Line& line, Dialect dialect);

  // A "# Subtest" comment at `depth`.
  void announce(std::size_t depth, std::string_view name);

  // A line of YAML, which is kept if it follows a failed check.
  void add_detail(std::string_view text);
  // A line that is not TAP, which is kept if the next check fails.
  void add_output(std::string_view line) { output_.add(line); }
  void add_comment(std::string_view line);

  CheckDifference finish(Dialect dialect);

 private:
  struct Level {
    Document document;
    CheckDifference failures;
    std::optional<std::string> announced;  // the name that the next subtest must close with
    std::optional<std::string> held_plan;  // came amid a subtest, so counts only if that never ends
  };

  // What the subtest that a point closes has to show.
  struct Inside {
    CheckDifference failures;
    std::vector<std::string> problems;
    bool broken = false;
  };

  Document& open(std::size_t depth);
  Point add_closing_point(std::size_t depth, const Line& line, std::string_view raw,
                          Dialect dialect);
  void add_failure(std::size_t depth, const Line& line, std::string_view raw, const Point& point,
                   Inside inside);
  Level close_below(std::size_t depth, Dialect dialect);
  static void check_name(Level& level, const Line& line);

  const std::uint64_t& line_number_;
  std::vector<Level> levels_;
  std::vector<std::string>* details_ = nullptr;  // of the failed check just before
  std::size_t own_details_ = 0;                  // those that stand before its `output_`
  RecentLines output_;                           // since the last check
};

}  // namespace assay::tap
