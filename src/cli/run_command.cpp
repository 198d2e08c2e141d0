// assay run
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cli/build_flag.hpp"
#include "cli/help_text.hpp"
#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "cli/spread_flags.hpp"
#include "formats/registry.hpp"
#include "lookup/narrowing.hpp"
#include "session/session.hpp"
#include "session/traced_session.hpp"
#include "session/watch.hpp"
#include "sys/child.hpp"
#include "sys/file.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"
#include "sys/supervisor.hpp"

namespace assay::cli {
namespace {

struct RunFlags {
  SelectionFlags selection;
  SessionOptions session;
  std::optional<int> jobs;
  SettingFlags settings;
  WorkerFlags workers;
  ShardFlags shard;
  BuildFlag build;
  std::string shuffle;
  bool watch = false;
  bool trace = false;
  bool affected = false;
  bool accept = false;
  bool known_bug = false;
};

// Those that change how a single test runs.
void note_flags_to_repeat(const RunFlags& flags, const Layer& layer, SessionOptions& session) {
  session.rerun_flags = session.accept_flags = state_dir_flag(flags.selection.state_dir());
  if (!flags.selection.format().empty())
    session.rerun_flags += " --format " + shell_quote(flags.selection.format());
  for (const Setting& setting : layer) session.rerun_flags += " " + setting.flag_words;
}

std::uint64_t seed_of(std::string_view text) {
  if (text == "true") return std::random_device()();
  const auto seed = consume_number(text);
  if (!seed || !text.empty()) throw Error("--shuffle takes a whole number as its seed");
  return *seed;
}

Layer layer_of(const RunFlags& flags) {
  Layer layer = flags.settings.layer();
  if (flags.session.run.interactive) {  // it waits for a person, unless --timeout follows
    const auto no_timeout = [](Settings& settings) { core_keys.timeout.set(settings, 0); };
    layer.insert(layer.begin(),
                 {"timeout", {"0", "--interactive", true}, no_timeout, "--interactive"});
  }
  return layer;
}

TestFinder finder_for(const RunFlags& flags, const Project& project) {
  return [&](BuildFolders& folders) {
    return flags.selection.tests(project, layer_of(flags), &folders);
  };
}

std::vector<Test> build_and_find(const RunFlags& flags, const Project& project) {
  BuildRequest request = flags.build.request();
  if (!JobServer::offered()) request.jobs = flags.jobs ? *flags.jobs : usable_cores();
  return built_tests(project, flags.selection.selection(project), request,
                     finder_for(flags, project));
}

std::string build_flag_to_repeat(const BuildRequest& request, std::span<const Test> tests) {
  if (!request.command.empty()) return " --build=" + shell_quote(request.command);
  // The word after it is then plainly a test.
  return request.given && std::ranges::all_of(tests, is_of_build_folder) ? " --build" : "";
}

int run_tests(const RunFlags& flags, const Project& project, std::vector<Test> tests) {
  SessionOptions session = flags.session;
  const std::unique_ptr<JobServer> job_server = JobServer::offered();
  hide_make();
  session.job_server = job_server.get();
  const std::size_t of_make = job_server ? job_server->slots() : 0;
  session.run.jobs = flags.jobs ? *flags.jobs : of_make != 0 ? of_make : usable_cores();
  session.run.jobs_given = flags.jobs.has_value();
  session.shard = flags.shard.narrow(tests, project.root);
  if (!session.shard && !flags.watch) session.reach = flags.selection.reach();
  session.workers = flags.workers.options();
  session.workers.slots = flags.jobs.value_or(0);
  session.run.state_folder = flags.selection.selection(project).state_folder;
  session.retention = project.retention;
  if (!flags.shuffle.empty()) session.shuffle = seed_of(flags.shuffle);
  if (flags.accept) session.accept = flags.known_bug ? AcceptAs::known_bug : AcceptAs::reference;
  note_flags_to_repeat(flags, layer_of(flags), session);
  session.rerun_flags += build_flag_to_repeat(flags.build.request(), tests);
  if (flags.trace || flags.affected)
    return run_traced_session(std::move(tests), session, project.root, flags.affected);
  return run_session(std::move(tests), session);
}

int run_on_changes(const RunFlags& flags) {
  require_pidfds();  // or each run would fail in turn
  const Project project = load_project();
  const Selection selection = flags.selection.selection(project);
  std::vector<std::string> folders{project.root};
  Settings flagged;
  lay(flags.settings.layer(), flagged);
  for (const auto* paths : {&selection.paths, &core_keys.first_on_path.of(flagged)}) {
    for (const std::string& path : *paths)
      folders.push_back(absolute_path(is_folder(path) ? path : folder_of(path)));
  }
  std::vector<std::string> left_out{selection.state_folder};
  for (const std::string& path : flags.session.reports.given())
    left_out.push_back(absolute_path(path));
  TreeWatch tree(std::move(folders), std::move(left_out));
  const bool builds = is_build_wanted(project, flags.build.request());
  const auto build = [&] {
    build_and_find(flags, load_project());
    return 0;
  };
  const auto run = [&](std::span<const std::string> changed) {
    const Project now = load_project();
    const std::vector<Test> tests =
        builds ? tests_as_built(finder_for(flags, now)) : build_and_find(flags, now);
    return run_tests(flags, now,
                     changed.empty() || flags.affected ? tests : concerned_by(tests, changed));
  };
  return watch(tree, builds ? build : std::function<int()>(), run);
}

int run(RunFlags& flags) {
  if (flags.jobs && *flags.jobs < 1) throw Error("-j must be at least 1");
  flags.selection.list_in_parallel(
      std::min<std::size_t>(flags.jobs.value_or(0), most_parallel_tests()));
  flags.selection.want_boots();
  flags.selection.add_paths(flags.settings.take_paths());
  flags.selection.add_paths(flags.workers.take_paths());
  flags.selection.add_paths(flags.build.take_paths());
  if (flags.watch) return run_on_changes(flags);
  const Project project = load_project();
  const int code = run_tests(flags, project, build_and_find(flags, project));
  if (code == 1) flags.selection.repeat_notes();
  return code;
}

}  // namespace

Action run_command(CLI::App& app) {
  auto flags = std::make_shared<RunFlags>();
  SessionOptions& session = flags->session;
  flags->selection.declare(app);
  app.add_option("-j,--jobs", flags->jobs, "Tests at once on a machine (default: usable cores)")
      ->type_name("N")
      ->take_last();
  flags->settings.declare(app, all_keys());
  add_count(app, "--repeat", session.run.repeat,
            "Run each test so many times; it must pass them all")
      ->excludes("--retries");
  auto* shuffle = app.add_flag("--shuffle", flags->shuffle,
                               "Start the tests in a random order; --shuffle=SEED repeats one");
  app.add_flag("--in-order", session.in_order,
               "Start the tests as listed, and not failures and long ones first")
      ->excludes(shuffle);
  flags->build.declare(app);
  app.add_flag("--trace", flags->trace,
               "Record which files each test reads and writes, and name races");
  app.add_flag("--affected", flags->affected,
               "Only tests whose inputs changed since they last passed");
  app.add_flag("--watch", flags->watch, "Run again whenever files change");
  app.add_flag("--fail-fast", session.run.fail_fast, "Stop at the first failure");
  app.add_flag("--fail-on-skip", session.fail_on_skip, "Exit with 1 if a test was skipped");
  app.add_flag("--interactive", session.run.interactive,
               "One test at a time, on this terminal, with TEST_BATCH=0");
  app.add_flag("--show-windows", session.run.show_windows,
               "Run gui tests on your display, and not on a private one");
  auto* accept = app.add_flag("--accept", flags->accept,
                              "Record each changed output, if a second run repeats it");
  app.add_flag("--known-bug", flags->known_bug, "With --accept, record it as a known bug")
      ->needs(accept);
  add_force(app, session.force)->needs(accept);
  app.add_flag("-v,--verbose", session.run.verbose, "Show every test, with its output");
  flags->workers.declare(app);
  flags->shard.declare(app);
  app.get_option("--shard")->excludes("--watch");
  add_report_flags(app, session.reports);
  app.add_option("--events", session.reports.events,
                 "Write each event as a line of JSON, as it happens")
      ->type_name("FILE");
  app.formatter_fn([](const CLI::App* run, const std::string&, CLI::AppFormatMode) {
    return help_of_run(*run, was_typed("--help"));
  });
  app.footer("Example: assay run -j8 --path build/bin --variant win98 tests/");
  return [flags] { return run(*flags); };
}

}  // namespace assay::cli
