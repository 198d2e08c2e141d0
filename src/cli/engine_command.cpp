// assay engine
#include <fmt/format.h>
#include <unistd.h>

#include "boards/keys.hpp"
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
  SettingFlags settings;
  bool host_expect = false;
  bool show_pass = false;
  bool hide_fail = false;
  std::string results_dir;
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
  options.settings = flags.settings.layer();
  const auto set_own = [&](Settings& settings) {
    const board::BoardKeys& keys = board::board_keys;
    keys.host_expect.set(settings, flags.host_expect);
    keys.show_pass.set(settings, flags.show_pass);
    keys.hide_fail.set(settings, flags.hide_fail);
    if (!flags.results_dir.empty())
      keys.results_dir.set(settings, absolute_path(flags.results_dir));
  };
  options.settings.push_back({"engine", {.beats_comments = true}, set_own});
  return engine::run(options);
}

}  // namespace

Action engine_command(CLI::App& app) {
  auto flags = std::make_shared<EngineFlags>();
  engine::EngineOptions& options = flags->options;
  flags->settings.declare(app, board::board_keys);
  flags->settings.declare(app, core_keys.interpreter);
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
  flags->settings.declare(app, core_keys.timeout)
      ->description("For each test (default: 30; 0 is none)");
  app.add_flag("--enable-host-expect", flags->host_expect,
               "Expect of a script with no expected value what python3 prints");
  app.add_flag("--show-pass-results", flags->show_pass, "Show the output of tests that pass");
  app.add_flag("--hide-fail-results", flags->hide_fail,
               "Do not show the output of tests that fail");
  app.add_option("--results-dir", flags->results_dir,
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
