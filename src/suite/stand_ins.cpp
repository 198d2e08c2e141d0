#include "suite/stand_ins.hpp"

#include <algorithm>

#include "settings/core_keys.hpp"
#include "suite/path_argument.hpp"
#include "suite/suite_tests.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// Its files may not exist yet, so this goes by the patterns alone.
bool may_be_selected(const Suite& suite, const Project& project, const Selection& selection) {
  if (!selection.suites.empty() && std::ranges::count(selection.suites, suite.name) == 0)
    return false;
  const auto reaches = [&](const std::string& argument) {
    try {
      const PathArgument target = path_argument_of(argument, project.root);
      const auto is_near = [&](const PlacedPattern& each) {
        return each.pattern.may_reach(target.path);
      };
      return target.suite.empty()
                 ? !suite.named_tests.empty() || std::ranges::any_of(suite.section.tests, is_near)
                 : target.suite == suite.name;
    } catch (const Error&) {
      return true;
    }
  };
  return selection.paths.empty() || std::ranges::any_of(selection.paths, reaches);
}

}  // namespace

std::vector<Test> stand_ins_for(const Project& project, const Suite* suite,
                                const Selection& selection) {
  TestMaker maker(project, suite, selection);
  std::vector<const Section*> sections;
  if (suite != nullptr) sections.push_back(&suite->section);
  Texts variants = selection.variants;
  if (variants.empty()) variants = core_keys.variants.of(*maker.settings_for(sections, "", {}));
  if (variants.empty()) variants = {""};
  std::vector<Test> tests;
  for (const std::string& variant : variants)
    tests.push_back({.path = join(project.root, project_file),
                     .variant = variant,
                     .settings = maker.settings_for(sections, variant, {})});
  return tests;
}

std::vector<Test> selected_suites(const Project& project, const Selection& selection) {
  std::vector<Test> tests;
  for (const Suite& suite : project.suites) {
    if (may_be_selected(suite, project, selection))
      std::ranges::move(stand_ins_for(project, &suite, selection), std::back_inserter(tests));
  }
  return tests;
}

}  // namespace assay
