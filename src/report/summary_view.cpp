#include "report/summary_view.hpp"

#include <algorithm>

#include "report/result_view.hpp"
#include "report/table.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

// In a longer table, rows that pass everywhere are only counted.
constexpr std::size_t most_table_rows = 30;
constexpr std::size_t most_listed = 50;

struct TableRow {
  std::string name;
  std::map<std::string_view, Status> cells;

  bool passes() const {
    return std::ranges::all_of(cells, [](const auto& cell) { return cell.second == Status::pass; });
  }
};

std::string unaffected_text(std::optional<std::size_t> count) {
  return count ? fmt::format("; {} unaffected", *count) : "";
}

std::string run_text(std::uint64_t number, std::span<const RunInfo> runs) {
  const auto run = std::ranges::find(runs, number, &RunInfo::number);
  if (run == runs.end()) return fmt::format("run {}", number);
  return fmt::format("run {} on {}{}{}", number, local_time(run->started, "%F"),
                     run->revision.name.empty() ? "" : " at ", to_string(run->revision));
}

std::string remark_on(const Outcome& outcome, std::span<const RunInfo> runs) {
  const Trend& trend = outcome.trend;
  const std::string_view cause = name_of(outcome.cause);
  switch (trend.change) {
    case Change::new_failure: return fmt::format("  ({}, new)", cause);
    case Change::old_failure:
      return fmt::format("  ({}, since {})", cause, run_text(trend.since, runs));
    case Change::slower:
      return fmt::format("  ({}, usually {})", duration_text(outcome.seconds),
                         duration_text(trend.usual));
    default: return cause.empty() ? "" : fmt::format("  ({})", cause);
  }
}

}  // namespace

void draw_variant_table(Page& page, std::span<const Test> tests,
                        std::span<const Outcome> outcomes) {
  std::vector<std::string_view> variants;
  std::vector<TableRow> rows;
  std::map<TestId, std::size_t> places;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Test& test = tests[i];
    if (test.variant.empty()) continue;
    if (std::ranges::count(variants, test.variant) == 0) variants.push_back(test.variant);
    const auto [place, is_new] = places.try_emplace(test.id, rows.size());
    if (is_new) rows.push_back({test.id.text()});
    rows[place->second].cells[test.variant] = outcomes[i].status;
  }
  if (variants.size() < 2) return;
  const std::size_t hidden =
      rows.size() > most_table_rows ? std::erase_if(rows, std::mem_fn(&TableRow::passes)) : 0;

  std::vector<TableLine> lines{{{"test"}}};
  for (const std::string_view variant : variants) lines.front().push_back({std::string(variant)});
  for (const TableRow& row : rows) {
    TableLine& line = lines.emplace_back(TableLine{{row.name}});
    for (const std::string_view variant : variants) {
      const auto cell = row.cells.find(variant);
      line.push_back(cell == row.cells.end()
                         ? TableCell{"-", Ink::dim}
                         : TableCell{std::string(name_of(cell->second)), status_ink(cell->second)});
    }
  }
  draw_table(page, lines);
  if (hidden != 0) page.line(fmt::format("and {} that pass in every variant", hidden), Ink::dim);
  page.line();
}

void draw_changes(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes,
                  std::span<const RunInfo> runs) {
  const auto list = [&](std::string_view title, Ink ink, Status status, auto is_listed) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      const Outcome& outcome = outcomes[i];
      if (outcome.status != status || !is_listed(outcome.trend.change) || ++count > most_listed)
        continue;
      page.put(title, ink).put(label(tests[i])).line(remark_on(outcome, runs), Ink::dim);
    }
    if (count > most_listed) page.line(fmt::format("and {} more", count - most_listed), Ink::dim);
  };
  list("fixed: ", Ink::green, Status::pass, [](Change change) { return change == Change::fixed; });
  list("slower: ", Ink::yellow, Status::pass,
       [](Change change) { return change == Change::slower; });
  list("flaky: ", Ink::yellow, Status::flaky, [](Change /*change*/) { return true; });
  list("failed: ", Ink::red, Status::fail,
       [](Change change) { return change == Change::old_failure; });
  list("failed: ", Ink::red, Status::fail,
       [](Change change) { return change != Change::old_failure; });
}

void draw_cautions(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes) {
  std::size_t grown = 0;
  std::size_t reported = 0;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Outcome& outcome = outcomes[i];
    if (outcome.trend.usual_kib != 0 && ++grown <= most_listed) {
      page.put("more memory: ", Ink::yellow).put(label(tests[i]));
      page.line(fmt::format("  ({}, usually {})", memory_text(outcome.cost.peak_kib),
                            memory_text(outcome.trend.usual_kib)),
                Ink::dim);
    }
    const std::uint64_t reports =
        outcome.status == Status::fail || outcome.status == Status::ignored
            ? 0
            : outcome.particulars->sanitizer_reports;
    if (reports != 0 && ++reported <= most_listed)
      page.put("sanitizer: ", Ink::yellow)
          .put(label(tests[i]))
          .line(fmt::format("  ({})", count_of(reports, "report")), Ink::dim);
  }
  if (grown > most_listed)
    page.line(fmt::format("and {} more with more memory", grown - most_listed), Ink::dim);
  if (reported != 0)
    page.line(
        fmt::format("{} had a sanitizer's report without failing; --fail-on-sanitizer changes that",
                    count_of(reported, "test")),
        Ink::yellow);
}

std::string totals_text(const Tally& tally, std::optional<std::size_t> unaffected) {
  std::string text =
      fmt::format("{} passed, {} failed, {}", tally[Status::pass], tally[Status::fail],
                  count_of(tally[Status::known_bug], "known bug"));
  for (const auto& [status, words] : {std::pair{Status::skip, "skipped"},
                                      {Status::ignored, "ignored"},
                                      {Status::flaky, "flaky"},
                                      {Status::not_run, "not run"}}) {
    if (tally[status] != 0) text += fmt::format(", {} {}", tally[status], words);
  }
  return fmt::format("{}, {} total{}", text, tally.total(), unaffected_text(unaffected));
}

void draw_totals(Page& page, const Tally& tally, double seconds,
                 std::optional<std::size_t> unaffected) {
  page.line(fmt::format("{} in {}{}", totals_text(tally), duration_text(seconds),
                        unaffected_text(unaffected)),
            tally.all_well() ? Ink::green : Ink::red);
}

}  // namespace assay
