// assay why

#include "cli/named_tests.hpp"
#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "formats/registry.hpp"
#include "session/impact_basis.hpp"
#include "session/why_view.hpp"

namespace assay::cli {
namespace {

struct WhyFlags {
  SelectionFlags selection;
  SettingFlags settings;
  bool verbose = false;
  std::string json;
};

// A test that was not named may write what a named one reads, or be tied to it.
void widen(const WhyFlags& flags, const Project& project, std::vector<Test>& tests,
           std::vector<bool>& named) {
  TestUnion both;
  both.add(whole_project(project, flags.selection.selection(project), flags.settings.layer()));
  both.add(tests);
  std::vector<bool> among_both(both.all.size());
  for (std::size_t i = 0; i < tests.size(); ++i) among_both[both.place_of(tests[i])] = named[i];
  tests = std::move(both.all);
  named = std::move(among_both);
}

int why(WhyFlags& flags) {
  flags.selection.add_paths(flags.settings.take_paths());
  const Project project = load_project();
  const Selection selection = flags.selection.selection(project);
  std::vector<Test> tests = flags.selection.tests(project, flags.settings.layer());
  std::vector<bool> named = named_among(tests, selection, project.root);
  ImpactBasis basis(selection.state_folder, project.root);
  if (!selection.paths.empty() && basis.record().tests.size() > tests.size())
    widen(flags, project, tests, named);
  const Assessment assessment = basis.assess(tests, named);
  std::vector<Explained> explained;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (named[i]) explained.push_back({&tests[i], &assessment.tests[i]});
  }
  answer(
      flags.json, [&] { return reasons_json(explained); },
      [&](Page& page) { draw_reasons(page, explained, flags.verbose); });
  return 0;
}

}  // namespace

Action why_command(CLI::App& app) {
  auto flags = std::make_shared<WhyFlags>();
  flags->selection.declare(app);
  flags->settings.declare(app, all_keys());
  app.add_flag("-v,--verbose", flags->verbose, "Add all that each test read, looked for and wrote");
  add_json(app, flags->json, "the reasons and the files");
  app.footer("Example: assay why t/parse.t");
  return [flags] { return why(*flags); };
}

}  // namespace assay::cli
