#include "suite/suite_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "suite/build_search.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

struct SuiteFile {
  const Format* format = nullptr;
  SuiteRole role;
};
using FoundFiles = std::map<std::string, SuiteFile>;

std::vector<FoundFiles::iterator> covered_by(const PathPattern& pattern, FoundFiles& files) {
  std::vector<FoundFiles::iterator> covered;
  for (auto file = files.lower_bound(pattern.lead());
       file != files.end() && file->first.starts_with(pattern.lead()); ++file) {
    if (pattern.covers(file->first)) covered.push_back(file);
  }
  return covered;
}

[[noreturn]] void fail_at(Diagnostic place, std::string message) {
  place.message = std::move(message);
  throw Error(std::move(place));
}

void make_fileless(Test& test, const NamedTest& named) {
  const std::string& root = test.settings->root;
  test.fileless = true;
  test.entry = std::make_shared<const ContainerEntry>(
      ContainerEntry{join(root, project_file), named.name, named.place.line});
  name_by_container(test);
  if (core_keys.command.of(test).empty())
    fail_at(named.place, fmt::format(R"(the test "{}" needs a "command")", named.name));
  if (std::ranges::count(format_named(test.format).facts.optional_keys, &core_keys.command) == 0)
    fail_at(named.place, fmt::format("a {} test needs a file", test.format));
  if (!core_keys.cwd.is_set(*test.settings)) core_keys.cwd.set(own_settings(test), "{root}");
}

// Null unless the suite has a `format`.
const Format* given_format(const Suite& suite) {
  Settings settings;
  lay(suite.section.layer, settings);
  const std::string& name = core_keys.format.of(settings);
  return name.empty() ? nullptr : &format_named(name);
}

FoundFiles files_of(const Suite& suite, const Project& project, const Selection& selection) {
  FoundFiles files;
  FoundFiles builds;
  const Format* chosen = given_format(suite);
  const BuildFormat* of_suite = chosen != nullptr ? chosen->as_build_format() : nullptr;
  for (const PlacedPattern& each : suite.section.tests) {
    if (each.pattern.is_plain() && is_top_file(file_name(each.pattern.lead())))
      each.fail(
          fmt::format("name the folder of a {}, and not the file", file_name(each.pattern.lead())));
    const bool is_program = of_suite != nullptr &&
                            of_suite->files() != BuildFormat::Files::refused &&
                            !each.pattern.is_plain_folder();
    const Format* given = is_program ? nullptr : of_suite;
    const auto add_build = [&] {
      const std::string& folder = each.pattern.lead();
      if (!each.pattern.is_plain()) return false;
      const Format* format = given != nullptr ? given : build_format_at(folder);
      if (format != nullptr) builds.emplace(folder, SuiteFile{format});
      return format != nullptr;
    };
    if (given != nullptr && !each.pattern.is_plain())
      each.fail(fmt::format("a {} suite takes build folders, or FOLDER::NAME", given->name()));
    if ((given != nullptr || each.pattern.has_names()) && add_build()) continue;
    bool matched = false;
    // A folder is searched as on the command line. A glob takes any file but a test's reference.
    const bool search = each.pattern.is_plain_folder();
    each.pattern.for_each_file(selection.state_folder, [&](FoundFile file) {
      if (each.pattern.has_names() && each.pattern.is_plain_folder()) return;
      file.globbed = !search;
      file.warn = selection.warn;
      const bool is_chosen =
          search && chosen != nullptr && chosen->finds_when_chosen(file, each.pattern.lead());
      const Format* format = is_chosen ? chosen : format_claiming(file);
      if (format == nullptr) {
        const std::string_view owner = owner_of(file, project.variants);
        if (search || (!owner.empty() && file.beside(owner))) return;
      }
      matched = true;
      files.emplace(join(file.folder, file.name),
                    SuiteFile{format != nullptr ? format : &default_format()});
    });
    if (!matched && !add_build()) throw_idle_pattern(suite, each);
  }
  for (const PlacedPattern& each : suite.section.exclude) {
    for (const auto file : covered_by(each.pattern, files)) files.erase(file);
  }
  files.merge(builds);
  // Overrides and stages match a name as they would a path.
  for (const NamedTest& named : suite.named_tests) {
    if (!files.emplace(join(project.root, named.name), SuiteFile{&default_format(), {&named}})
             .second)
      fail_at(named.place, fmt::format(R"(the suite "{}" already has a test called "{}")",
                                       suite.name, named.name));
  }
  if (files.empty()) {
    suite.section.exclude.front().fail(
        fmt::format(R"(the suite "{}" excludes all of its tests)", suite.name));
  }
  return files;
}

// Those of a build folder's tests are assigned once it is listed.
void assign_overrides(const Suite& suite, FoundFiles& files) {
  const auto is_build = [](const auto& file) {
    return file.second.format->as_build_format() != nullptr;
  };
  const bool has_builds = std::ranges::any_of(files, is_build);
  for (const Section& section : suite.overrides) {
    for (const PlacedPattern& each : section.tests) {
      const std::vector<FoundFiles::iterator> covered = covered_by(each.pattern, files);
      const bool names_cases = each.pattern.has_names() && files.contains(each.pattern.lead());
      if (covered.empty() && !has_builds && !names_cases) throw_idle_override(suite, each);
      for (const auto file : covered) {
        if (is_build(*file)) continue;
        std::vector<const Section*>& own = file->second.role.overrides;
        if ((own.empty() || own.back() != &section) && !section.excludes(file->first))
          own.push_back(&section);
      }
    }
  }
}

// A stage names a test by a glob, or by its file's name with or without the extension.
void assign_stages(const Suite& suite, FoundFiles& files) {
  if (suite.stages.empty()) return;
  const std::size_t last = suite.stages.size();
  std::multimap<std::string_view, FoundFiles::iterator> by_name;
  for (auto file = files.begin(); file != files.end(); ++file) {
    file->second.role.stage = last;
    by_name.insert({{stem_of(file->first), file}, {file_name(file->first), file}});
  }
  for (std::size_t stage = 0; stage < last; ++stage) {
    for (const PlacedPattern& each : suite.stages[stage]) {
      std::vector<FoundFiles::iterator> named = covered_by(each.pattern, files);
      for (auto [file, end] = by_name.equal_range(each.text); file != end; ++file)
        named.push_back(file->second);
      if (named.empty()) {
        each.fail(fmt::format(R"(the stage's "{}" matches no test of the suite "{}")", each.text,
                              suite.name));
      }
      for (const auto file : named) {
        const std::size_t first = std::exchange(*file->second.role.stage, stage);
        if (first == last || first == stage) continue;
        each.fail(fmt::format("{} is in two stages: {} and {}", shown_path(file->first), first + 1,
                              stage + 1));
      }
    }
  }
}

}  // namespace

std::shared_ptr<const Settings> TestMaker::settings_for(const std::vector<const Section*>& sections,
                                                        const std::string& variant,
                                                        std::optional<std::size_t> stage) {
  std::shared_ptr<const Settings>& shared = shared_[{sections, variant, stage}];
  if (shared) return shared;
  Settings settings{
      .root = project_.root, .suite = suite_ != nullptr ? suite_->name : "", .stage = stage};
  for (const Section* section : sections) {
    lay(section->layer, settings);
    const auto own = section->variants.find(lower(variant));
    if (own != section->variants.end()) lay(own->second, settings);
    if (section != sections.front()) continue;
    core_keys.suite_env.set(settings, core_keys.env.of(settings));
    core_keys.suite_path.set(settings, core_keys.path.of(settings));
  }
  lay(selection_.flags, settings);
  return shared = std::make_shared<const Settings>(std::move(settings));
}

void TestMaker::add(const std::string& path, const Format& format, bool guessed,
                    std::vector<Candidate>& files, const SuiteRole& role) {
  const std::optional<std::size_t> stage = role.stage;
  std::vector<const Section*> sections = role.overrides;
  if (role.named != nullptr) sections.push_back(&role.named->section);
  if (suite_ != nullptr) sections.insert(sections.begin(), &suite_->section);
  const auto add_variant = [&](const std::string& variant,
                               std::shared_ptr<const Settings> settings) {
    const std::string& name = core_keys.format.of(*settings);
    const Format& own =
        name.empty() || format.as_build_format() != nullptr ? format : format_named(name);
    const std::string_view place =
        file_name(path) == own.facts.folder_mark ? folder_of(path) : path;
    Candidate file{{TestId(relative_path(place, project_.root)), std::string(place),
                    std::string(own.name()), variant, std::move(settings)},
                   guessed && name.empty() && own.as_build_format() == nullptr};
    if (role.named != nullptr) {
      make_fileless(file.test, *role.named);
      files.push_back({.test = std::move(file.test), .listed = true});
    } else if (own.lists_other_files(file.test)) {
      file.guessed = false;
      add_listed(std::move(file), files, selection_.warn);
    } else {
      files.push_back(std::move(file));
    }
  };
  const std::shared_ptr<const Settings> plain = settings_for(sections, "", stage);
  const auto& variants =
      selection_.variants.empty() ? core_keys.variants.of(*plain) : selection_.variants;
  if (variants.empty()) add_variant("", plain);
  for (auto variant = variants.begin(); variant != variants.end(); ++variant) {
    if (std::find(variants.begin(), variant, *variant) != variant) continue;  // named twice
    add_variant(*variant, settings_for(sections, *variant, stage));
  }
}

void throw_idle_pattern(const Suite& suite, const PlacedPattern& pattern) {
  pattern.fail(fmt::format(R"(in the suite "{}", "{}" matches no test)", suite.name, pattern.text));
}

void throw_idle_override(const Suite& suite, const PlacedPattern& pattern) {
  pattern.fail(fmt::format(R"(the override's "{}" matches no test of the suite "{}")", pattern.text,
                           suite.name));
}

std::vector<Candidate> suite_files(const Project& project, const Selection& selection) {
  std::vector<Candidate> all;
  for (const Suite& suite : project.suites) {
    FoundFiles files = files_of(suite, project, selection);
    assign_overrides(suite, files);
    assign_stages(suite, files);
    TestMaker maker(project, &suite, selection);
    const std::size_t first = all.size();
    for (const auto& [path, file] : files) maker.add(path, *file.format, true, all, file.role);
    settle_listed_files(all, first);
  }
  if (project.suites.size() < 2) return all;
  std::map<std::pair<std::string_view, bool>, std::set<std::string_view>> suites;
  for (const Candidate& file : all)
    suites[{file.test.path, file.test.fileless}].insert(file.test.settings->suite);
  for (Candidate& file : all) {
    if (suites[{file.test.path, file.test.fileless}].size() > 1)
      file.test.id.suite = file.test.settings->suite;
  }
  return all;
}

}  // namespace assay
