#include "suite/suite_tests.hpp"

#include <fmt/format.h>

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
    each.pattern.for_each_file(selection.state_folder, [&](Sighting file) {
      file.globbed = !search;
      file.warn = selection.warn;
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

// A stage names a test by a glob, or by its file's name with or without the extension.
std::map<std::string, std::size_t> stages_of(const Suite& suite, const FoundFiles& files) {
  std::map<std::string, std::size_t> stages;
  for (std::size_t stage = 0; stage < suite.stages.size(); ++stage) {
    for (const PlacedPattern& each : suite.stages[stage]) {
      bool matched = false;
      for (const auto& [path, format] : files) {
        if (each.text != stem_of(path) && each.text != file_name(path) &&
            !each.pattern.covers(path))
          continue;
        matched = true;
        if (const std::size_t first = stages.try_emplace(path, stage).first->second;
            first != stage) {
          fail_on_pattern(each, fmt::format("{} is in two stages: {} and {}", shown_path(path),
                                            first + 1, stage + 1));
        }
      }
      if (!matched) {
        fail_on_pattern(each, fmt::format(R"(the stage's "{}" matches no test of the suite "{}")",
                                          each.text, suite.name));
      }
    }
  }
  for (const auto& [path, format] : files) {
    if (!suite.stages.empty()) stages.try_emplace(path, suite.stages.size());
  }
  return stages;
}

}  // namespace

std::shared_ptr<const Settings> TestMaker::settings_for(const std::vector<const Section*>& sections,
                                                        const std::string& variant,
                                                        std::optional<std::size_t> stage) {
  std::shared_ptr<const Settings>& shared = shared_[{sections, variant, stage}];
  if (shared) return shared;
  Settings settings{
      .root = project_.root, .suite = suite_ != nullptr ? suite_->name : "", .stage = stage};
  const auto lay_all = [&](const Layer& layer) {
    for (const Setting& setting : layer) lay(setting, settings);
  };
  for (const Section* section : sections) {
    lay_all(section->layer);
    const auto own = section->variants.find(lower(variant));
    if (own != section->variants.end()) lay_all(own->second);
    if (section != sections.front()) continue;
    settings.fixture.env = settings.env;
    settings.fixture.path = settings.path;
  }
  lay_all(selection_.flags);
  return shared = std::make_shared<const Settings>(std::move(settings));
}

void TestMaker::add(const std::string& path, const Format& format, std::vector<Test>& tests,
                    std::optional<std::size_t> stage) {
  std::vector<const Section*> sections;
  if (suite_ != nullptr) {
    sections.push_back(&suite_->section);
    for (const Section& section : suite_->overrides) {
      if (section.covers(path)) sections.push_back(&section);
    }
  }
  const auto add_variant = [&](const std::string& variant,
                               std::shared_ptr<const Settings> settings) {
    const Format& own = settings->format.empty() ? format : format_named(settings->format);
    own.expand(
        {relative_path(path, project_.root), path, std::string(own.name()), variant,
         std::move(settings)},
        tests, selection_.warn ? selection_.warn : [](std::string_view) {});
  };
  const std::shared_ptr<const Settings> plain = settings_for(sections, "", stage);
  const auto& variants = selection_.variants.empty() ? plain->variants : selection_.variants;
  if (variants.empty()) add_variant("", plain);
  for (auto variant = variants.begin(); variant != variants.end(); ++variant) {
    if (std::find(variants.begin(), variant, *variant) != variant) continue;  // named twice
    add_variant(*variant, settings_for(sections, *variant, stage));
  }
}

void settle_listed_tests(std::vector<Test>& tests, std::size_t first) {
  const auto is_listed = [](const Test& test) {
    return test.entry && test.entry->file != test.path;
  };
  std::map<std::string, std::set<std::string>> listers;
  for (const Test& test : std::span(tests).subspan(first)) {
    if (is_listed(test)) listers[test.path].insert(test.entry->file);
  }
  if (listers.empty()) return;
  const auto found_twice = [&](const Test& test) {
    return !is_listed(test) && listers.contains(test.path);
  };
  tests.erase(
      std::remove_if(tests.begin() + static_cast<std::ptrdiff_t>(first), tests.end(), found_twice),
      tests.end());
  for (Test& test : std::span(tests).subspan(first)) {
    if (!is_listed(test) || listers[test.path].size() == 1) continue;
    test.id = fmt::format("{}{}{}", relative_path(test.entry->file, test.settings->root),
                          entry_mark, test.entry->name);
  }
}

std::vector<Test> suite_tests(const Project& project, const Selection& selection) {
  std::vector<Test> tests;
  std::map<std::string, std::set<std::string_view>> claims;
  for (const Suite& suite : project.suites) {
    const FoundFiles files = files_of(suite, project, selection);
    check_overrides(suite, files);
    const std::map<std::string, std::size_t> stages = stages_of(suite, files);
    TestMaker maker(project, &suite, selection);
    const std::size_t first = tests.size();
    for (const auto& [path, format] : files) {
      maker.add(path, *format, tests,
                stages.empty() ? std::nullopt : std::optional(stages.at(path)));
    }
    settle_listed_tests(tests, first);
    for (std::size_t i = first; i < tests.size(); ++i) claims[tests[i].path].insert(suite.name);
  }
  for (Test& test : tests) {
    if (claims[test.path].size() > 1) test.id = fmt::format("{}:{}", test.settings->suite, test.id);
  }
  return tests;
}

}  // namespace assay
