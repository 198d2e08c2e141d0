// assay report
#include <unistd.h>

#include "cli/report_flags.hpp"
#include "cli/shared_flags.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"
#include "report/merge.hpp"

namespace assay::cli {
namespace {

struct ReportFlags {
  std::string run = "last";
  std::vector<std::string> compare;
  std::vector<std::string> merge;
  bool verbose = false;
  ReportPaths reports;
  std::string state_dir;
};

void report_on(const RunResults& run, Detail detail, const ReportFlags& flags) {
  Page page(flags.reports.terminal_fd());
  draw_run(page, run, detail);
  page.flush();
  const std::string own_flags = state_dir_flag(flags.state_dir);
  const std::string state_folder = state_folder_of(flags.state_dir);
  write_reports(flags.reports, run, state_folder,
                next_steps(run, state_folder, own_flags, own_flags));
}

int run_report(const ReportFlags& flags) {
  check_reports(flags.reports);
  if (!flags.merge.empty()) {
    const RunResults run = merge_shards(flags.merge, project_root());
    report_on(run, Detail::attention, flags);
    return tally_of(run.outcomes).all_well() ? 0 : 1;
  }
  History history(state_folder_of(flags.state_dir), project_root());
  if (flags.compare.empty()) {
    report_on(history.load(history.run_called(flags.run)), Detail::summary, flags);
    return 0;
  }
  const RunResults before = history.load(history.run_called(flags.compare[0]));
  const RunResults after = history.load(history.run_called(flags.compare[1]));
  answer(
      flags.reports.json, [&] { return comparison_json(before, after); },
      [&](Page& page) { draw_comparison(page, before, after, flags.verbose); });
  return 0;
}

}  // namespace

Action report_command(CLI::App& app) {
  auto flags = std::make_shared<ReportFlags>();
  auto* run = app.add_option("run", flags->run,
                             "A run's number, last~N, or its revision (default: the last)")
                  ->type_name("RUN");
  auto* compare = app.add_option("--compare", flags->compare, "Set two runs side by side")
                      ->type_name("RUN")
                      ->expected(2)
                      ->allow_extra_args(false)
                      ->excludes(run);
  app.add_option("--merge", flags->merge,
                 "Join the --json files of a run's shards; exits with 1 if a test failed")
      ->type_name("FILE")
      ->excludes(run, compare);
  app.add_flag("-v,--verbose", flags->verbose,
               "With --compare, also list the tests that did the same");
  add_report_flags(app, flags->reports);
  compare->excludes("--junit", "--tap", "--html");
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay report --compare last~1 last");
  return [flags] { return run_report(*flags); };
}

}  // namespace assay::cli
