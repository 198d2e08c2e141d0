#include "report/summary_view.hpp"

#include <algorithm>

#include "report/result_view.hpp"
#include "report/visible.hpp"

namespace assay {
namespace {

// In a longer table, rows that pass everywhere are only counted.
constexpr std::size_t most_table_rows = 30;
constexpr std::size_t most_listed_failures = 50;

struct TableRow {
  std::string name;
  std::map<std::string_view, Status> cells;

  bool passes() const {
    return std::ranges::all_of(cells, [](const auto& cell) { return cell.second == Status::pass; });
  }
};

}  // namespace

void draw_variant_table(Page& page, std::span<const Test> tests,
                        std::span<const Outcome> outcomes) {
  std::vector<std::string_view> variants;
  std::vector<TableRow> rows;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Test& test = tests[i];
    if (test.variant.empty()) continue;
    if (std::ranges::count(variants, test.variant) == 0) variants.push_back(test.variant);
    if (rows.empty() || test.id != tests[i - 1].id) rows.push_back({printable(test.id)});
    rows.back().cells[test.variant] = outcomes[i].status;
  }
  if (variants.size() < 2) return;
  const std::size_t hidden =
      rows.size() > most_table_rows ? std::erase_if(rows, std::mem_fn(&TableRow::passes)) : 0;

  std::size_t first_width = 4;
  for (const TableRow& row : rows) first_width = std::max(first_width, width_of(row.name));
  const auto put_cell = [&](std::string_view variant, std::string_view text, Ink ink) {
    const std::size_t width = std::max(variant.size(), name_of(Status::known_bug).size());
    page.put("  ").put(pad_to_width(text, variant == variants.back() ? 0 : width), ink);
  };
  page.put(pad_to_width("test", first_width), Ink::bold);
  for (const std::string_view variant : variants) put_cell(variant, variant, Ink::bold);
  page.line();
  for (const TableRow& row : rows) {
    page.put(pad_to_width(row.name, first_width));
    for (const std::string_view variant : variants) {
      if (const auto cell = row.cells.find(variant); cell != row.cells.end()) {
        put_cell(variant, name_of(cell->second), status_ink(cell->second));
      } else {
        put_cell(variant, "-", Ink::dim);
      }
    }
    page.line();
  }
  if (hidden != 0) page.line(fmt::format("and {} that pass in every variant", hidden), Ink::dim);
  page.line();
}

void draw_failure_list(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes) {
  std::size_t failures = 0;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (outcomes[i].status != Status::fail || ++failures > most_listed_failures) continue;
    page.put("failed: ", Ink::red).put(label(tests[i]));
    page.line(fmt::format("  ({})", name_of(outcomes[i].cause)), Ink::dim);
  }
  if (failures > most_listed_failures) {
    page.line(fmt::format("and {} more", failures - most_listed_failures), Ink::dim);
  }
}

void draw_totals(Page& page, const Tally& tally, double seconds) {
  std::string text =
      fmt::format("{} passed, {} failed, {}", tally[Status::pass], tally[Status::fail],
                  count_of(tally[Status::known_bug], "known bug"));
  for (const auto& [status, words] : {std::pair{Status::skip, "skipped"},
                                      {Status::ignored, "ignored"},
                                      {Status::flaky, "flaky"},
                                      {Status::not_run, "not run"}}) {
    if (tally[status] != 0) text += fmt::format(", {} {}", tally[status], words);
  }
  page.line(fmt::format("{}, {} total in {}", text, tally.total(), duration_text(seconds)),
            tally.all_well() ? Ink::green : Ink::red);
}

}  // namespace assay
