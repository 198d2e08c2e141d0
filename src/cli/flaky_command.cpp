// assay flaky
#include "cli/report_flags.hpp"
#include "cli/shared_flags.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"

namespace assay::cli {
namespace {

struct FlakyFlags {
  std::size_t runs = 100;
  std::string json;
  std::string state_dir;
};

int run_flaky(const FlakyFlags& flags) {
  History history(state_folder_of(flags.state_dir), project_root());
  const std::vector<TestHistory> tests = flaky_tests(history, flags.runs);
  answer(
      flags.json, [&] { return histories_json(tests); },
      [&](Page& page) {
        if (!tests.empty()) return draw_flaky(page, tests);
        page.line("no flaky test in the last " + count_of(history.runs(flags.runs).size(), "run"));
      });
  return 0;
}

}  // namespace

Action flaky_command(CLI::App& app) {
  auto flags = std::make_shared<FlakyFlags>();
  add_count(app, "-n,--runs", flags->runs, "How many of the latest runs to look at (default: 100)");
  add_json(app, flags->json, "the list");
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay flaky -n 30");
  return [flags] { return run_flaky(*flags); };
}

}  // namespace assay::cli
