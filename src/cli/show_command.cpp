// assay show
#include "cli/report_flags.hpp"
#include "cli/shared_flags.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"
#include "run/test_program.hpp"
#include "suite/path_argument.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

struct ShowFlags {
  StoredQuery query;
  std::string run;
  bool verbose = false;
  std::string json;
  std::string state_dir;
};

// Only a failure's command is stored. That of another test is what the project would give it now.
void add_lines_to_repeat(RunResults& run, const std::string& state_folder) try {
  constexpr std::size_t most = 20;
  const Project project = load_project();
  for (std::size_t i = 0; i < run.tests.size() && run.tests.size() <= most; ++i) {
    const Test& stored = run.tests[i];
    if (run.outcomes[i].status == Status::fail || !run.verdict(i).by_hand.empty()) continue;
    const auto quiet = [](std::string_view /*message*/) {};
    Selection selection{.paths = {argument_for(stored)},
                        .state_folder = state_folder,
                        .warn = quiet,
                        .note = quiet};
    if (!stored.variant.empty()) selection.variants = {stored.variant};
    const std::string scratch = join(state_folder, "tmp");
    for (const Test& test : discover(project, selection)) {
      if (label(test) == label(stored) && test.format == stored.format)
        run.details[i].by_hand =
            line_to_repeat(test, {.stem = scratch, .suite_tmp = scratch}, scratch);
    }
  }
} catch (const Error&) {
  // The test is gone, or the project is not as it was.
}

int run_show(const ShowFlags& flags) {
  History history(state_folder_of(flags.state_dir), project_root());
  RunResults run = stored_run(history, flags.run, flags.query);
  if (!flags.query.names.empty()) add_lines_to_repeat(run, state_folder_of(flags.state_dir));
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
