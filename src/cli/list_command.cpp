// assay list
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "cli/spread_flags.hpp"
#include "formats/registry.hpp"
#include "report/json_report.hpp"
#include "report/page.hpp"
#include "session/impact_basis.hpp"
#include "suite/orphans.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

struct ListFlags {
  SelectionFlags selection;
  SettingFlags settings;
  ShardFlags shard;
  bool affected = false;
  bool orphans = false;
  bool verbose = false;
  std::string json;
};

std::string details_of(const Test& test) {
  const Settings& settings = *test.settings;
  std::string text = "  " + test.format;
  if (!settings.suite.empty()) text += ", suite " + settings.suite;
  if (const Texts tags = tags_of(test); !tags.empty())
    text += fmt::format(", tags {}", fmt::join(tags, " "));
  if (settings.stage) text += fmt::format(", stage {}", *settings.stage + 1);
  return text;
}

void draw_settings(Page& page, const Test& test) {
  const Settings& settings = *test.settings;
  try {
    if (settings.problem) throw Error(*settings.problem);
    const std::string command = format_named(test.format).describe(test);
    if (!command.empty()) page.line("    $ " + command);
  } catch (const Error& error) {
    page.put("    cannot run: ", Ink::red).line(error.what());
  }
  for (const auto& [key, origin] : settings.origins) {
    page.put(fmt::format("    {} = {}", key, origin.value)).line("  # " + origin.place, Ink::dim);
  }
}

void list_orphans(const ListFlags& flags, const Project& project) {
  const std::vector<std::string> paths = find_orphans(project, flags.selection.selection(project));
  answer(
      flags.json, [&] { return orphans_json(paths, project.root); },
      [&](Page& page) {
        for (const std::string& path : paths) page.line(relative_path(path, start_folder()));
      });
}

void list_tests(const ListFlags& flags, const Project& project) {
  std::vector<Test> tests = flags.selection.tests(project, flags.settings.layer());
  flags.shard.narrow(tests, project.root);
  if (flags.affected) {
    ImpactBasis basis(flags.selection.selection(project).state_folder, project.root);
    const Assessment assessment = basis.assess(tests);
    std::erase_if(tests, [&](const Test& test) {
      return assessment.tests[&test - tests.data()].reasons.empty();
    });
  }
  answer(
      flags.json, [&] { return list_json(tests); },
      [&](Page& page) {
        for (const Test& test : tests) {
          page.put(label(test)).line(flags.verbose ? details_of(test) : "", Ink::dim);
          if (flags.verbose) draw_settings(page, test);
        }
      });
}

int list(ListFlags& flags) {
  flags.selection.add_paths(flags.settings.take_paths());
  if (!flags.verbose && flags.json.empty() && !flags.shard.given() && !flags.affected)
    flags.selection.want_names_only();
  (flags.orphans ? list_orphans : list_tests)(flags, load_project());
  return 0;
}

}  // namespace

Action list_command(CLI::App& app) {
  auto flags = std::make_shared<ListFlags>();
  flags->selection.declare(app);
  flags->settings.declare(app, all_keys());
  flags->shard.declare(app);
  app.add_flag("--affected", flags->affected,
               "Only tests whose inputs changed since they last passed");
  app.add_flag("--orphans", flags->orphans, "List the references whose test is gone");
  app.add_flag("-v,--verbose", flags->verbose,
               "Add each test's command and settings, and where each was set");
  add_json(app, flags->json, "the list");
  app.footer("Example: assay list --tag gui");
  return [flags] { return list(*flags); };
}

}  // namespace assay::cli
