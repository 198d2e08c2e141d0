#include "suite/suite_tests.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

using FoundFiles = std::map<std::string, const Format*>;

[[noreturn]] void fail_on_pattern(const PlacedPattern& pattern, std::string message) {
  Diagnostic diagnostic = pattern.place;
  diagnostic.message = std::move(message);
  throw Error(std::move(diagnostic));
}

FoundFiles files_of(const Suite& suite, const Project& project, const Selection& selection) {
  FoundFiles files;
  for (const PlacedPattern& each : suite.section.tests) {
    bool matched = false;
    // A folder is searched as on the command line. A glob takes any file but a test's reference.
    const bool search = each.pattern.is_plain_folder();
    each.pattern.for_each_file(selection.state_folder, [&](const Sighting& file) {
      const Format* format = format_claiming(file);
      if (format == nullptr) {
        const std::string_view owner = owner_of(file, project.variants);
        if (search || (!owner.empty() && file.beside(owner))) return;
      }
      matched = true;
      std::string path = join(file.folder, file.name);
      if (suite.section.excludes(path)) return;
      files.emplace(std::move(path), format != nullptr ? format : &default_format());
    });
    if (!matched) {
      fail_on_pattern(
          each, fmt::format(R"(in the suite "{}", "{}" matches no test)", suite.name, each.text));
    }
  }
  if (files.empty()) {
    fail_on_pattern(suite.section.exclude.front(),
                    fmt::format(R"(the suite "{}" excludes all of its tests)", suite.name));
  }
  return files;
}

void check_overrides(const Suite& suite, const FoundFiles& files) {
  for (const Section& section : suite.overrides) {
    for (const PlacedPattern& each : section.tests) {
      const auto covered = [&](const auto& file) { return each.pattern.covers(file.first); };
      if (std::ranges::any_of(files, covered)) continue;
      fail_on_pattern(each, fmt::format(R"(the override's "{}" matches no test of the suite "{}")",
                                        each.text, suite.name));
    }
  }
}

}  // namespace

std::shared_ptr<const Settings> TestMaker::settings_for(const std::vector<const Section*>& sections,
                                                        const std::string& variant) {
  std::shared_ptr<const Settings>& shared = shared_[{sections, variant}];
  if (shared) return shared;
  Settings settings{.root = project_.root, .suite = suite_ != nullptr ? suite_->name : ""};
  const auto lay = [&](const Layer& layer) {
    for (const auto& set : layer) set(settings);
  };
  for (const Section* section : sections) {
    lay(section->layer);
    const auto own = section->variants.find(lower(variant));
    if (own != section->variants.end()) lay(own->second);
  }
  lay(selection_.flags);
  return shared = std::make_shared<const Settings>(std::move(settings));
}

void TestMaker::add(const std::string& path, const Format& format, std::vector<Test>& tests) {
  std::vector<const Section*> sections;
  if (suite_ != nullptr) {
    sections.push_back(&suite_->section);
    for (const Section& section : suite_->overrides) {
      if (section.covers(path)) sections.push_back(&section);
    }
  }
  const auto add_variant = [&](const std::string& variant,
                               std::shared_ptr<const Settings> settings) {
    std::string name = settings->format.empty() ? std::string(format.name()) : settings->format;
    tests.push_back(
        {relative_path(path, project_.root), path, std::move(name), variant, std::move(settings)});
  };
  const std::shared_ptr<const Settings> plain = settings_for(sections, "");
  const auto& variants = selection_.variants.empty() ? plain->variants : selection_.variants;
  if (variants.empty()) add_variant("", plain);
  for (auto variant = variants.begin(); variant != variants.end(); ++variant) {
    if (std::find(variants.begin(), variant, *variant) != variant) continue;  // named twice
    add_variant(*variant, settings_for(sections, *variant));
  }
}

std::vector<Test> suite_tests(const Project& project, const Selection& selection) {
  std::vector<Test> tests;
  std::map<std::string, std::size_t> claims;
  for (const Suite& suite : project.suites) {
    const FoundFiles files = files_of(suite, project, selection);
    check_overrides(suite, files);
    TestMaker maker(project, &suite, selection);
    for (const auto& [path, format] : files) {
      maker.add(path, *format, tests);
      ++claims[path];
    }
  }
  for (Test& test : tests) {
    if (claims[test.path] > 1) test.id = fmt::format("{}:{}", test.settings->suite, test.id);
  }
  return tests;
}

}  // namespace assay
