#include "report/history_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/group_view.hpp"
#include "report/result_view.hpp"
#include "report/summary_view.hpp"
#include "report/table.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

TableCell status_cell(const Outcome& outcome) {
  std::string text(name_of(outcome.status));
  if (outcome.cause != Cause::none) text += fmt::format(" ({})", name_of(outcome.cause));
  return {std::move(text), status_ink(outcome.status)};
}

TableCell memory_cell(const Outcome& outcome) {
  const Cost& cost = outcome.cost;
  if (cost.peak_kib == 0) return {};
  return {(cost.peak_is_bound ? "≤ " : "") + memory_text(cost.peak_kib),
          outcome.trend.usual_kib != 0 ? Ink::yellow : Ink::plain};
}

TableLine run_cells(const RunInfo& run, const TableLine& more) {
  TableLine row{{std::to_string(run.number)}, {local_time(run.started)}, {to_string(run.revision)}};
  row.insert(row.end(), more.begin(), more.end());
  return row;
}

std::string evidence_text(const Flakiness& evidence) {
  std::vector<std::string> parts;
  if (evidence.mixed != 0)
    parts.push_back("failed and passed within " + count_of(evidence.mixed, "run"));
  if (evidence.flips != 0)
    parts.push_back(
        fmt::format("changed its verdict {} at one revision", count_of(evidence.flips, "time")));
  return fmt::to_string(fmt::join(parts, "; "));
}

// "run 12, 2026-03-01 10:15:00, at 1a2b3c4d5e: assay run t/"
std::string run_title(const RunInfo& run) {
  std::string title = local_time(run.started);
  if (run.number != 0) title = fmt::format("run {}, {}", run.number, title);
  if (!run.revision.name.empty()) title += ", at " + to_string(run.revision);
  if (run.state != RunState::complete) title += fmt::format(", {}", name_of(run.state));
  return fmt::format("{}: {}", title, run.command);
}

}  // namespace

void draw_run(Page& page, const RunResults& run, Detail detail) {
  page.line(run_title(run.info), Ink::bold);
  page.line();
  GroupFolder groups;
  bool needs_gap = false;
  for (std::size_t i = 0; detail != Detail::summary && i < run.tests.size(); ++i) {
    const Status status = run.outcomes[i].status;
    if (detail == Detail::attention && !has_failed(status) &&
        run.outcomes[i].particulars->sanitizer_reports == 0)
      continue;
    const Verdict verdict = run.verdict(i);
    needs_gap = true;
    if (detail == Detail::attention && groups.draws_briefly(page, run.tests[i], verdict)) continue;
    draw_result(page, run.tests[i], verdict, detail == Detail::everything);
    if (!verdict.by_hand.empty())
      page.put(detail_indent).put("by hand: ", Ink::dim).line(verdict.by_hand);
    needs_gap = !run.details.contains(i);
    if (!needs_gap) page.line();
  }
  if (needs_gap) page.line();
  draw_variant_table(page, run.tests, run.outcomes);
  draw_groups(page, run.tests, run.outcomes);
  draw_changes(page, run.tests, run.outcomes);
  draw_cautions(page, run.tests, run.outcomes);
  draw_totals(page, tally_of(run.outcomes), run.info.seconds, run.info.unaffected);
}

void draw_runs(Page& page, std::span<const RunSummary> runs) {
  std::vector<TableLine> rows{
      {{"run"}, {"started"}, {"revision"}, {"tests"}, {"failed"}, {"time"}, {"command"}}};
  for (const auto& [run, tally] : runs) {
    const bool complete = run.state == RunState::complete;
    rows.push_back(run_cells(
        run, {{std::to_string(tally.total())},
              {std::to_string(tally[Status::fail]), tally.all_well() ? Ink::green : Ink::red},
              {complete ? duration_text(run.seconds) : std::string(name_of(run.state)),
               complete ? Ink::plain : Ink::yellow},
              {clip(run.command, 60), Ink::dim}}));
  }
  draw_table(page, rows);
}

void draw_history(Page& page, const TestHistory& history) {
  page.line(label(history.test), Ink::bold);
  std::vector<TableLine> rows{
      {{"run"}, {"started"}, {"revision"}, {"status"}, {"time"}, {"cpu"}, {"memory"}}};
  for (const auto& [run, outcome] : history.results) {
    rows.push_back(run_cells(
        run,
        {status_cell(outcome),
         {duration_text(outcome.seconds) + (outcome.node.empty() ? "" : " on " + outcome.node)},
         {outcome.cost.has_cpu() ? duration_text(outcome.cost.cpu_seconds) : ""},
         memory_cell(outcome),
         {clip(outcome.message, 70), Ink::dim}}));
  }
  draw_table(page, rows);
  if (const Flakiness evidence = flakiness_of(history.results); evidence.flaky())
    page.put("flaky: ", Ink::yellow).line(evidence_text(evidence));
}

void draw_flaky(Page& page, std::span<const TestHistory> histories) {
  std::vector<TableLine> rows{{{"test"}, {"runs"}, {"last seen"}, {"evidence"}}};
  for (const TestHistory& history : histories) {
    const Flakiness evidence = flakiness_of(history.results);
    rows.push_back({{label(history.test)},
                    {std::to_string(evidence.runs)},
                    {fmt::format("run {}", evidence.last_seen)},
                    {evidence_text(evidence)}});
  }
  draw_table(page, rows);
}

void draw_comparison(Page& page, const RunResults& before, const RunResults& after, bool verbose) {
  page.put("A  ", Ink::bold).line(run_title(before.info));
  page.put("B  ", Ink::bold).line(run_title(after.info));
  page.line();
  std::vector<TableLine> rows{{{"test"}, {"A"}, {}, {"B"}, {}, {"change"}}};
  std::map<std::string_view, std::size_t> counts;
  std::size_t same = 0;
  for (const Pairing& pairing : pair_up(before, after)) {
    ++(pairing.change.empty() ? same : counts[pairing.change]);
    if (pairing.change.empty() && !verbose) continue;
    TableLine& row = rows.emplace_back(TableLine{{label(*pairing.test)}});
    for (const Outcome* side : {pairing.before, pairing.after}) {
      row.push_back(side != nullptr ? status_cell(*side) : TableCell{"-", Ink::dim});
      row.push_back({side != nullptr ? duration_text(side->seconds) : "", Ink::dim});
    }
    row.push_back({std::string(pairing.change)});
  }
  if (rows.size() > 1) {
    draw_table(page, rows);
    page.line();
  }
  for (const auto& [change, count] : counts) page.put(fmt::format("{} {}, ", count, change));
  page.line(fmt::format("{} the same", same));
}

}  // namespace assay
