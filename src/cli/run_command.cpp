// assay run
#include <fmt/core.h>

#include <cmath>

#include "cli/ddtt_flags.hpp"
#include "cli/shared_flags.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"
#include "workflow/session.hpp"

namespace assay::cli {
namespace {

struct RunFlags {
  SelectionFlags selection;
  SessionOptions session;
  DdttFlags ddtt;
  std::optional<int> jobs;
  std::optional<double> timeout;
  std::vector<std::string> path;
  bool merge = false;
  bool accept = false;
  bool known_bug = false;
};

Layer settings_from(const RunFlags& flags) {
  if (flags.timeout && (!std::isfinite(*flags.timeout) || *flags.timeout < 0)) {
    throw Error("--timeout must be a number of seconds, or 0 for none");
  }
  std::vector<std::string> folders;
  for (const std::string& folder : flags.path) {
    // A misspelt folder would quietly test the installed program.
    if (!is_folder(folder)) throw Error(fmt::format("--path {}: no such folder", folder));
    folders.push_back(absolute_path(folder));
    if (contains(folders.back(), ':'))
      throw Error(fmt::format("--path {}: PATH cannot hold a colon", folder));
  }
  return {[&flags, folders](Settings& settings) {
    if (flags.session.interactive) settings.timeout = 0;  // it waits for a person
    if (flags.timeout) settings.timeout = *flags.timeout;
    if (flags.merge) settings.merge = true;
    settings.first_on_path = folders;
  }, flags.ddtt.setter()};
}

// Those that change how a single test runs.
void note_flags_to_repeat(const RunFlags& flags, SessionOptions& session) {
  const auto text = [](std::string_view name, const std::string& value) {
    return value.empty() ? "" : fmt::format(" {} {}", name, shell_quote(value));
  };
  session.accept_flags = text("--state-dir", flags.selection.state_dir());
  session.rerun_flags = session.accept_flags + text("--format", flags.selection.format());
  for (const std::string& folder : flags.path) session.rerun_flags += text("--path", folder);
  if (flags.timeout) session.rerun_flags += fmt::format(" --timeout {:g}", *flags.timeout);
  if (flags.merge) session.rerun_flags += " --merge";
  session.rerun_flags += flags.ddtt.to_repeat();
  if (session.interactive) session.rerun_flags += " --interactive";
}

int run(const RunFlags& flags) {
  if (flags.jobs && *flags.jobs < 1) throw Error("-j must be at least 1");
  const Project project = load_project();
  const std::vector<Test> tests = flags.selection.tests(project, settings_from(flags));
  SessionOptions session = flags.session;
  session.jobs = flags.jobs ? *flags.jobs : usable_cores();
  session.state_folder = flags.selection.selection(project).state_folder;
  if (flags.accept) session.accept = flags.known_bug ? AcceptAs::known_bug : AcceptAs::reference;
  note_flags_to_repeat(flags, session);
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
  app.add_option("--timeout", flags->timeout, "For each test (default: 300; 0 is none)")
      ->type_name("SECONDS")
      ->take_last();
  add_repeatable(app, "--path", flags->path, "DIR", "Put this first on the tests' PATH");
  app.add_flag("--merge", flags->merge, "Read TAP from standard error too");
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
  flags->ddtt.declare(app);
  app.footer("Example: assay run -j8 --path build/bin --variant win98 tests/");
  return [flags] { return run(*flags); };
}

}  // namespace assay::cli
