// assay history
#include "cli/report_flags.hpp"
#include "cli/shared_flags.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"

namespace assay::cli {
namespace {

struct HistoryFlags {
  StoredQuery query;
  std::size_t runs = 20;
  std::string json;
  std::string state_dir;
};

int run_history(const HistoryFlags& flags) {
  History history(state_folder_of(flags.state_dir), project_root());
  if (flags.query.names.empty()) {
    std::vector<RunSummary> runs;
    for (const RunInfo& run : history.runs(flags.runs))
      runs.push_back({run, history.tally(run.number)});
    answer(flags.json, [&] { return runs_json(runs); }, [&](Page& page) { draw_runs(page, runs); });
    return 0;
  }
  std::vector<TestHistory> histories;
  for (const Test& test : stored_tests(history, flags.query))
    histories.push_back({test, history.results_of(test, flags.runs)});
  answer(
      flags.json, [&] { return histories_json(histories); },
      [&](Page& page) {
        for (const TestHistory& each : histories) {
          if (&each != histories.data()) page.line();
          draw_history(page, each);
        }
      });
  return 0;
}

}  // namespace

Action history_command(CLI::App& app) {
  auto flags = std::make_shared<HistoryFlags>();
  app.add_option("tests", flags->query.names, "Tests or folders; without any, the runs are listed")
      ->type_name("TEST");
  add_count(app, "-n,--runs", flags->runs, "How many of the latest to list (default: 20)");
  add_variant(app, flags->query.variant);
  add_json(app, flags->json, "the list");
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay history -n 50 t/parse.t");
  return [flags] { return run_history(*flags); };
}

}  // namespace assay::cli
