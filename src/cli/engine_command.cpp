// assay engine
#include <fmt/format.h>
#include <unistd.h>

#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "formats/board/case_lists.hpp"
#include "standin/engine/engine.hpp"
#include "standin/engine/report.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

struct EngineFlags {
  engine::EngineOptions options;
  BoardFlags boards;
  BoardSettings board;
  std::optional<double> timeout;
  std::string state_dir;
  bool no_colour = false;
  bool legend = false;
};

int run_engine(EngineFlags& flags) {
  if (flags.legend) {
    Page page(STDOUT_FILENO);
    engine::draw_legend(page);
    return 0;
  }
  engine::EngineOptions& options = flags.options;
  options.colour = !flags.no_colour;
  options.state_folder = state_folder_of(flags.state_dir);
  options.accept_flags = state_dir_flag(flags.state_dir);
  flags.boards.add_to(options.settings);
  if (flags.timeout) options.settings.push_back(timeout_setting(*flags.timeout));
  options.settings.push_back(
      flag_setting("engine", "", "", [&given = flags.board](Settings& settings) {
        settings.board.host_expect = given.host_expect;
        settings.board.show_pass = given.show_pass;
        settings.board.hide_fail = given.hide_fail;
        if (!given.results_dir.empty())
          settings.board.results_dir = absolute_path(given.results_dir);
      }));
  return engine::run(options);
}

}  // namespace

Action engine_command(CLI::App& app) {
  auto flags = std::make_shared<EngineFlags>();
  engine::EngineOptions& options = flags->options;
  flags->boards.declare(app);
  app.add_option("--test-cases", options.cases, "Scripts, JSON cases and job folders")
      ->type_name("PATH");
  app.add_option("--test-dirs", options.folders, "Folders whose cases all run")->type_name("DIR");
  app.add_option("--test-suites", options.suites, "Suite files")->type_name("FILE");
  for (const std::string_view key : board::CaseMarks::keys) {
    const bool lists = key.ends_with("-lists");
    const char* which = key.starts_with("regex")  ? "whose expected value is regex lines"
                        : key.starts_with("skip") ? "to skip"
                                                  : "whose failure does not count";
    app.add_option(fmt::format("--{}", key), options.marks[key],
                   fmt::format("{} {}", lists ? "Files that list cases" : "Cases", which))
        ->type_name(lists ? "FILE" : "PATH");
  }
  app.add_option("--timeout", flags->timeout, "For each test (default: 30; 0 is none)")
      ->type_name("SECONDS")
      ->take_last();
  app.add_flag("--enable-host-expect", flags->board.host_expect,
               "Expect of a script with no expected value what python3 prints");
  app.add_flag("--show-pass-results", flags->board.show_pass, "Show the output of tests that pass");
  app.add_flag("--hide-fail-results", flags->board.hide_fail,
               "Do not show the output of tests that fail");
  app.add_option("--results-dir", flags->board.results_dir,
                 "Save each failure's output and expected value here")
      ->type_name("DIR");
  app.add_flag("--disable-colors", flags->no_colour, "Print no colours");
  app.add_flag("--show-flags-legends", flags->legend, "Explain the flags in the report, and exit");
  add_report_flags(app, options.reports);
  add_state_dir(app, flags->state_dir);
  app.footer(
      "Example: assay engine --ports /dev/ttyUSB2 /dev/ttyUSB6 --test-suites boards/radio.json");
  return [flags] { return run_engine(*flags); };
}

}  // namespace assay::cli
