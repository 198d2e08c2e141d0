#include "revisions/daily/night.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "report/result_view.hpp"
#include "report/summary_view.hpp"
#include "report/table.hpp"
#include "report/visible.hpp"
#include "revisions/bisect.hpp"
#include "sys/clock.hpp"

namespace assay::daily {
namespace {

constexpr std::size_t most_diffs = 20;

bool is_new_failure(const Outcome& outcome) {
  return outcome.status == Status::fail && outcome.trend.change != Change::old_failure;
}

std::string subject_of(const Night& night) {
  std::vector<std::string> failed;
  std::size_t fresh = 0;
  for (const StageResult& stage : night.stages) {
    if (stage.status == Status::fail) failed.push_back(stage.name);
    if (stage.status == Status::skip) failed.push_back(stage.name + " tested nothing");
    fresh += std::ranges::count_if(stage.run.outcomes, is_new_failure);
  }
  std::string subject = fmt::format("[{}] {}", night.project, night.passed() ? "PASS" : "FAIL");
  if (!failed.empty()) subject += fmt::format(": {}", fmt::join(failed, ", "));
  if (fresh != 0) subject += fmt::format(" ({})", count_of(fresh, "new failure"));
  if (!night.revision.name.empty()) subject += " at " + to_string(night.revision);
  return printable(subject);
}

void draw_overview(Page& page, const Night& night) {
  page.line(fmt::format("started:   {}", local_time(night.started, "%F %T %Z")));
  page.line("source:    " + night.source);
  page.line("revision:  " + (night.revision.name.empty() ? "unknown" : night.revision.name));
  if (!night.passed())
    page.line("last good: " +
              (night.last_good.name.empty() ? "none so far" : night.last_good.name));
  page.line("logs:      " + night.log_folder);
  page.line();
  std::vector<TableLine> rows{{{"stage"}, {"result"}, {"time"}}};
  for (const StageResult& stage : night.stages) {
    rows.push_back({{stage.name},
                    {std::string(name_of(stage.status))},
                    {stage.status == Status::not_run ? "" : duration_text(stage.seconds)},
                    {stage.message}});
  }
  draw_table(page, rows);
}

void draw_stage(Page& page, const StageResult& stage, std::span<const RunInfo> runs) {
  const RunResults& run = stage.run;
  const auto is_news = [](const Outcome& outcome) {
    return outcome.trend.change != Change::none || outcome.status == Status::flaky;
  };
  const bool all_skipped = stage.status == Status::skip && !run.tests.empty();
  if (stage.status != Status::fail && !all_skipped && std::ranges::none_of(run.outcomes, is_news))
    return;
  page.line();
  page.line(fmt::format("== {} ==", stage.name));
  std::size_t shown = 0;
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    if ((!all_skipped && !is_new_failure(run.outcomes[i])) || ++shown > most_diffs) continue;
    draw_result(page, run.tests[i], run.verdict(i), false);
    page.line();
  }
  draw_changes(page, run.tests, run.outcomes, runs);
  // Failed tests say more than the log, unless the run itself went wrong.
  const bool explained =
      run.info.state == RunState::complete && tally_of(run.outcomes)[Status::fail] != 0;
  if (stage.status == Status::fail && !explained)
    draw_details(page, {.differences = {stage.log}}, false);
}

}  // namespace

bool Night::passed() const {
  return std::ranges::all_of(stages,
                             [](const StageResult& stage) { return stage.status == Status::pass; });
}

Mail mail_about(const Night& night) {
  Page page(-1, {.width = 100});
  draw_overview(page, night);
  if (!night.bisected.empty()) {
    page.line();
    page.line(fmt::format("== bisecting {} ==", night.bisected));
    draw_suspects(page, night.suspects);
    if (!night.bisect_problem.empty()) page.line("no commit was found: " + night.bisect_problem);
  }
  for (const StageResult& stage : night.stages) draw_stage(page, stage, night.runs);
  return {subject_of(night), page.pending()};
}

}  // namespace assay::daily
