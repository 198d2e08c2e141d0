// assay coverage
#include <unistd.h>

#include <algorithm>

#include "cli/report_flags.hpp"
#include "cli/setting_flags.hpp"
#include "cli/shared_flags.hpp"
#include "coverage/survey_view.hpp"
#include "formats/registry.hpp"

namespace assay::cli {
namespace {

struct CoverageFlags {
  SelectionFlags selection;
  SettingFlags settings;
  std::vector<std::string> apis;
  std::vector<std::string> exports;
  bool untested = false;
  std::string json;
};

int show_coverage(const CoverageFlags& flags) {
  const coverage::Survey survey = coverage::survey(
      flags.selection.tests(load_project(), flags.settings.layer()), flags.exports);
  const auto has_list = [](const auto& module) { return module.second.has_export_list; };
  if (flags.untested && flags.exports.empty() && std::ranges::none_of(survey.modules, has_list)) {
    throw Error("--untested requires --exports, or DDTT scripts");
  }
  for (const std::string& warning : survey.warnings) warn(warning);
  coverage::Focus focus{.untested = flags.untested};
  for (const std::string& api : flags.apis) focus.apis.push_back(coverage::parse_api(api));
  answer(
      flags.json, [&] { return survey_json(survey, focus); },
      [&](Page& page) { draw_survey(page, survey, focus); });
  return 0;
}

}  // namespace

Action coverage_command(CLI::App& app) {
  auto flags = std::make_shared<CoverageFlags>();
  flags->selection.declare(app);
  auto* api =
      add_repeatable(app, "--api", flags->apis, "[MODULE.]NAME", "List the tests that cover it");
  app.add_option("--exports", flags->exports,
                 "What modules export: ELF libraries, .spec, .def or plain lists")
      ->type_name("[MODULE=]FILE");
  app.add_flag("--untested", flags->untested, "List the exports that no test covers")
      ->excludes(api);
  add_json(app, flags->json, "the answer");
  for (const Format* format : all_formats())
    flags->settings.declare(app, format->facts.coverage_keys);
  app.footer("Example: assay coverage tests/ --exports kernel32.spec --untested");
  return [flags] { return show_coverage(*flags); };
}

}  // namespace assay::cli
