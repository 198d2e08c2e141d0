// assay flaky
#include "cli/named_tests.hpp"
#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "flaky/explanation.hpp"
#include "formats/registry.hpp"
#include "lookup/stored_tests.hpp"
#include "report/history_view.hpp"
#include "report/json_report.hpp"
#include "store/schema.hpp"
#include "sys/file.hpp"
#include "sys/job_server.hpp"

namespace assay::cli {
namespace {

struct FlakyFlags {
  std::size_t runs = 100;
  std::string json;
  std::string state_dir;
  std::string explain;
  std::string variant;
  std::string format;
  std::size_t tries = 10;
  SettingFlags settings;
};

// These may lie outside what a run without paths finds. A container is listed whole, and once.
void add_tests_like(std::span<const Test> wanted, const Project& project, Selection selection,
                    TestUnion& tests) {
  selection.warn = selection.note = {};
  std::set<std::pair<std::string, std::string>> tried;
  for (const Test& test : wanted) {
    const std::string& path = test.entry ? test.entry->file : test.path;
    if (tests.has(test) || !tried.emplace(path, test.variant).second) continue;
    selection.paths = {path};
    selection.variants.assign(test.variant.empty() ? 0 : 1, test.variant);
    selection.format = test.settings->suite.empty() ? test.format : "";
    try {
      tests.add(discover(project, selection));
    } catch (const Error&) {
      // It is no test any more.
    }
  }
}

int explain(const FlakyFlags& flags) {
  const Project project = load_project();
  Selection selection{.paths = {flags.explain},
                      .format = flags.format,
                      .flags = flags.settings.layer(),
                      .state_folder = state_folder_of(flags.state_dir, project.root),
                      .warn = warn};
  if (!flags.variant.empty()) selection.variants = {flags.variant};
  const std::vector<Test> named = discover(project, selection);
  const Test& subject = named[only_named(named, selection, project.root, "flaky --explain")];
  FlakyCase flaky{.state_folder = selection.state_folder, .tries = flags.tries};
  if (exists(history_file(flaky.state_folder))) {
    History history(flaky.state_folder, project.root);
    flaky.neighbours = neighbours_at_failure(history, subject, flags.runs);
  }
  TestUnion tests;
  tests.add(whole_project(project, selection, selection.flags));
  add_tests_like({&subject, 1}, project, selection, tests);
  tests.add(named);
  if (flaky.neighbours) add_tests_like(flaky.neighbours->before, project, selection, tests);
  flaky.subject = tests.place_of(subject);
  flaky.tests = std::move(tests.all);
  hide_make();
  explain_flaky(flaky);
  return 0;
}

int run_flaky(const FlakyFlags& flags) {
  if (const Layer given = flags.settings.layer(); !given.empty())
    throw Error(fmt::format("{} requires --explain; see --help", given.front().flag_words));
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
  auto* explains =
      app.add_option(
             "--explain", flags->explain,
             "Run this test alone, after others and beside them, to find what makes it fail")
          ->type_name("TEST")
          ->excludes("--json");
  add_count(app, "--repeat", flags->tries, "How often to try each experiment (default: 10)")
      ->needs(explains);
  add_variant(app, flags->variant);
  app.get_option("--variant")->needs(explains);
  app.add_option("--format", flags->format, "The test's format, if its name does not give that")
      ->type_name("NAME")
      ->needs(explains);
  flags->settings.declare(app, all_keys());
  app.footer("Example: assay flaky -n 30");
  return [flags] { return flags->explain.empty() ? run_flaky(*flags) : explain(*flags); };
}

}  // namespace assay::cli
