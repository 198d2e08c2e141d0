// assay show
#include "cli/report_flags.hpp"
#include "cli/shared_flags.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"

namespace assay::cli {
namespace {

struct ShowFlags {
  StoredQuery query;
  std::string run;
  bool verbose = false;
  std::string json;
  std::string state_dir;
};

int run_show(const ShowFlags& flags) {
  History history(state_folder_of(flags.state_dir), project_root());
  const RunResults run = stored_run(history, flags.run, flags.query);
  const bool everything = flags.verbose || !flags.query.names.empty();
  answer(
      flags.json, [&] { return run_json(run, true); },
      [&](Page& page) {
        draw_run(page, run, everything ? Detail::everything : Detail::attention);
      });
  return 0;
}

}  // namespace

Action show_command(CLI::App& app) {
  auto flags = std::make_shared<ShowFlags>();
  app.add_option("tests", flags->query.names, "Only these tests or folders, in full")
      ->type_name("TEST");
  app.add_option("--run", flags->run,
                 "A run's number, last~N, or its revision (default: the last with such a test)")
      ->type_name("RUN");
  add_variant(app, flags->query.variant);
  app.add_flag("-v,--verbose", flags->verbose, "Show every test, in full");
  add_json(app, flags->json, "the results");
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay show t/parse.t");
  return [flags] { return run_show(*flags); };
}

}  // namespace assay::cli
