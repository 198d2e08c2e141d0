// assay run
#include <fmt/core.h>

#include <cmath>

#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "sys/machine.hpp"
#include "workflow/session.hpp"

namespace assay::cli {
namespace {

struct RunFlags {
  SelectionFlags selection;
  SessionOptions session;
  std::optional<int> jobs;
  SettingFlags settings;
  bool accept = false;
  bool known_bug = false;
};

// Those that change how a single test runs.
void note_flags_to_repeat(const RunFlags& flags, const Layer& layer, SessionOptions& session) {
  const auto text = [](std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", name, shell_quote(value));
  };
  session.accept_flags = text("--state-dir", flags.selection.state_dir());
  session.rerun_flags = session.accept_flags + text("--format", flags.selection.format());
  for (const Setting& setting : layer) session.rerun_flags += " " + setting.origin.place;
}

int run(RunFlags& flags) {
  if (flags.jobs && *flags.jobs < 1) throw Error("-j must be at least 1");
  const Project project = load_project();
  flags.selection.add_paths(flags.settings.take_paths());
  Layer layer = flags.settings.layer();
  if (flags.session.interactive) {  // it waits for a person, unless --timeout follows
    layer.insert(layer.begin(), flag_setting("timeout", "0", "--interactive",
                                             [](Settings& settings) { settings.timeout = 0; }));
  }
  const std::vector<Test> tests = flags.selection.tests(project, layer);
  SessionOptions session = flags.session;
  session.jobs = flags.jobs ? *flags.jobs : usable_cores();
  session.state_folder = flags.selection.selection(project).state_folder;
  if (flags.accept) session.accept = flags.known_bug ? AcceptAs::known_bug : AcceptAs::reference;
  note_flags_to_repeat(flags, layer, session);
  return run_session(tests, session);
}

}  // namespace

Action run_command(CLI::App& app) {
  auto flags = std::make_shared<RunFlags>();
  SessionOptions& session = flags->session;
  flags->selection.declare(app);
  app.add_option("-j,--jobs", flags->jobs, "Tests to run at once (default: usable cores)")
      ->type_name("N")
      ->take_last();
  flags->settings.declare(app);
  app.add_flag("--fail-fast", session.fail_fast, "Stop at the first failure");
  app.add_flag("--interactive", session.interactive,
               "One test at a time, on this terminal, with TEST_BATCH=0");
  app.add_flag("--show-windows", session.show_windows,
               "Run gui tests on your display, and not on a private one");
  auto* accept = app.add_flag("--accept", flags->accept,
                              "Record each changed output, if a second run repeats it");
  app.add_flag("--known-bug", flags->known_bug, "Record it as a known bug")->needs(accept);
  app.add_flag("-v,--verbose", session.verbose, "Show every test, with its output");
  app.add_option("--json", session.json, "Write the results as JSON; - is standard output")
      ->type_name("FILE");
  app.footer("Example: assay run -j8 --path build/bin --variant win98 tests/");
  return [flags] { return run(*flags); };
}

}  // namespace assay::cli
