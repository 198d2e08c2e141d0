#include "match/regex_explain.hpp"

#include <fmt/format.h>

#include "match/text_explain.hpp"

namespace assay {
namespace {

// A row before its texts are known. Lines count from 1, and 0 is none.
struct RegexRow {
  const LinePattern* pattern = nullptr;
  std::uint64_t line = 0;
  bool changed = false;
  bool after_gap = false;
};

std::vector<RegexRow> plan_rows(std::span<const LinePattern> patterns, const RegexWalk& walk) {
  std::vector<RegexRow> rows;
  for (const Stride& stride : walk.trail) {
    // The line that was not found is likely to be among those that were passed over last.
    const std::uint64_t tail = &stride == &walk.trail.back() ? 10 : 1;
    rows.push_back({&patterns[stride.pattern], stride.lines == 0 ? 0 : stride.first_line + 1});
    const std::uint64_t resume = stride.lines > tail + 2 ? stride.lines - tail : 1;
    for (std::uint64_t i = resume; i < stride.lines; ++i) {
      rows.push_back({nullptr, stride.first_line + i + 1, false, i == resume && i > 1});
    }
  }
  for (std::size_t i = 0; i <= context_lines; ++i) {
    const std::size_t pattern = walk.pattern + i;
    rows.push_back(
        {pattern < patterns.size() ? &patterns[pattern] : nullptr, walk.line + i + 1, i == 0});
  }
  return rows;
}

}  // namespace

Explanation explain_regex(const Sides& sides, const MatchRules& rules) {
  const RegexLines reference(sides.expected, sides.expected_name, rules);
  const std::vector<LinePattern>& patterns = reference.patterns();
  const RegexWalk walk = reference.walk(sides.actual);
  const std::vector<RegexRow> planned = plan_rows(patterns, walk);

  std::map<std::uint64_t, std::string> texts;
  for (const RegexRow& row : planned) texts[row.line];
  std::uint64_t lines = 0;
  reference.for_each_line(sides.actual, [&](std::string_view line) {
    if (const auto text = texts.find(++lines); text != texts.end())
      text->second = std::string(line) + "\n";
    return lines < planned.back().line;
  });

  TextDifference difference{.expected_name = sides.expected_name};
  for (const RegexRow& plan : planned) {
    DiffRow row =
        row_of(plan.pattern != nullptr ? plan.pattern->text + "\n" : "", texts[plan.line]);
    row.expected_line = plan.pattern != nullptr ? plan.pattern->number : 0;
    row.actual_line = plan.line <= lines ? plan.line : 0;
    row.changed = plan.changed;
    row.starts_hunk = plan.after_gap;
    if (row.expected_line != 0 || row.actual_line != 0) difference.rows.push_back(std::move(row));
  }

  std::string summary;
  if (walk.pattern == patterns.size()) {
    summary = fmt::format("no pattern is left for line {} of the output", walk.line + 1);
  } else if (walk.line == lines) {
    summary =
        fmt::format("the output ends with no match for line {}", patterns[walk.pattern].number);
  } else {
    summary = fmt::format("line {} does not match line {} of the output",
                          patterns[walk.pattern].number, walk.line + 1);
  }
  return {std::move(summary), {std::move(difference)}, patterns.size() - walk.pattern};
}

}  // namespace assay
