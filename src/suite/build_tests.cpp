#include "suite/build_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"
#include "suite/build_search.hpp"
#include "suite/suite_tests.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

bool any_names(const std::vector<PlacedPattern>& patterns, const Test& test) {
  return std::ranges::any_of(patterns,
                             [&](const PlacedPattern& each) { return each.pattern.names(test); });
}

// Of the suite's patterns, only those for this folder count: a bare one is a path.
bool is_in_suite(const Suite& suite, const Test& test) {
  const auto takes = [&](const PlacedPattern& each) {
    return each.pattern.has_names() ? each.pattern.names(test)
                                    : each.pattern.covers(test.entry->file);
  };
  return std::ranges::any_of(suite.section.tests, takes) && !any_names(suite.section.exclude, test);
}

// A command of the settings, joined with a script of the build folder.
void add_script(const Key<CommandLine>& key, const std::string& script, bool comes_first,
                Settings& settings) {
  if (script.empty()) return;
  const CommandLine& given = key.of(settings);
  Texts words = given.words;
  if (!given.shell) std::ranges::transform(words, words.begin(), shell_quote);
  Texts parts{fmt::format("({}\n)", as_template(script))};
  if (!words.empty())
    parts.insert(comes_first ? parts.end() : parts.begin(),
                 fmt::format("({}\n)", fmt::join(words, " ")));
  key.set(settings, {{fmt::format("{}", fmt::join(parts, comes_first ? "; " : " && "))}, true});
}

class EntrySettings {
 public:
  EntrySettings(const Project& project, const Suite* suite, const Selection& selection,
                const BuildFolder& folder)
      : suite_(suite), folder_(folder), maker_(project, suite, selection) {}

  // The test has those of its container so far.
  std::shared_ptr<const Settings> of(const Test& test) {
    std::vector<const Section*> sections;
    if (suite_ != nullptr) {
      sections.push_back(&suite_->section);
      for (const Section& section : suite_->overrides) {
        if (any_names(section.tests, test) && !any_names(section.exclude, test))
          sections.push_back(&section);
      }
    }
    std::shared_ptr<const Settings>& shared = shared_[sections];
    if (shared) return shared;
    Settings settings = *maker_.settings_for(sections, test.variant, test.settings->stage);
    if (core_keys.variants.of(settings) != core_keys.variants.of(test) ||
        core_keys.format.of(settings) != core_keys.format.of(test)) {
      sections.back()->tests.front().fail(
          R"(in a build folder, "variants" and "format" are for the whole suite)");
    }
    add_script(core_keys.setup, folder_.setup, false, settings);
    add_script(core_keys.teardown, folder_.teardown, true, settings);
    return shared = std::make_shared<const Settings>(std::move(settings));
  }

 private:
  const Suite* suite_;
  const BuildFolder& folder_;
  TestMaker maker_;
  std::map<std::vector<const Section*>, std::shared_ptr<const Settings>> shared_;
};

Test test_of(const BuildEntry& entry, const Test& container) {
  Test test = container;
  test.id.name = entry.name;
  test.path = join(container.path, entry.subfolder.empty() ? "." : entry.subfolder);
  test.path = absolute_path(test.path) + "/" + entry.name;
  test.fileless = true;
  test.entry = std::make_shared<const ContainerEntry>(
      ContainerEntry{container.path, entry.name, 0, entry.recipe, entry.short_name, entry.labels});
  test.ties = std::make_shared<const Ties>(entry.ties);
  return test;
}

}  // namespace

const BuildFolder& BuildFolders::of(const Test& test, const Warn& warn) {
  const BuildFormat& format = *format_named(test.format).as_build_format();
  const std::string flavour = format.flavour_of(test);
  const std::tuple key(source_of(test), test.format, flavour);
  if (const auto known = opened_.find(key); known != opened_.end()) return *known->second.folder;
  const auto open = [&] { return format.open(source_of(test), flavour, or_silence(warn)); };
  std::unique_ptr<BuildFolder> folder = open();
  if (on_opening_ && on_opening_(test, *folder)) folder = open();
  settle_entries(*folder);
  return *opened_.try_emplace(key, test, std::move(folder)).first->second.folder;
}

std::vector<Test> BuildFolders::containers() const {
  std::vector<Test> all;
  all.reserve(opened_.size());
  for (const auto& [key, opened] : opened_) all.push_back(opened.container);
  return all;
}

bool is_of_build_folder(const Test& test) {
  return std::ranges::any_of(all_formats(), [&](const Format* format) {
    return format->as_build_format() != nullptr && format->name() == test.format;
  });
}

void add_build_tests(const Project& project, const Selection& selection, const Test& container,
                     std::vector<Candidate>& tests) {
  if (build_format_at(container.path, &format_named(container.format)) == nullptr) {
    const std::string_view hint =
        format_named(container.format).as_build_format()->configure_hint(folder_at(project.root));
    throw Error(fmt::format("{} is not the top of a configured {} build folder{}",
                            shown_path(container.path), container.format,
                            hint.empty() ? "" : fmt::format("; `{}` makes one", hint)));
  }
  BuildFolders own;
  const BuildFolder& folder = (selection.build_folders != nullptr ? *selection.build_folders : own)
                                  .of(container, selection.warn);
  if (folder.entries.empty()) {
    throw Error(fmt::format("no tests found: the {} build folder {} has none", container.format,
                            shown_path(container.path)));
  }
  const auto found = std::ranges::find(project.suites, container.settings->suite, &Suite::name);
  const Suite* suite = found != project.suites.end() ? &*found : nullptr;
  EntrySettings settings(project, suite, selection, folder);
  const std::size_t first = tests.size();
  for (const BuildEntry& entry : folder.entries) {
    Test test = test_of(entry, container);
    test.settings = settings.of(test);
    const bool excluded = suite != nullptr && !is_in_suite(*suite, test);
    tests.push_back({.test = std::move(test),
                     .listed = true,
                     .commented = false,
                     .excluded = excluded,
                     .on_request = entry.on_request});
  }
  if (suite == nullptr) return;
  for (const PlacedPattern& each : suite->section.tests) {
    const auto is_named = [&](const Candidate& file) { return each.pattern.names(file.test); };
    if (each.pattern.has_names() && each.pattern.lead() == container.path &&
        std::ranges::none_of(std::span(tests).subspan(first), is_named))
      each.fail(fmt::format(R"(in the suite "{}", "{}" matches no test)", suite->name, each.text));
  }
}

void require_named_tests(const Project& project, std::span<const Candidate> files) {
  for (const Suite& suite : project.suites) {
    if (suite.overrides.empty()) continue;
    std::vector<const Test*> tests;
    bool has_entries = false;
    bool has_unlisted = false;
    for (const Candidate& file : files) {
      if (file.test.settings->suite != suite.name) continue;
      tests.push_back(&file.test);
      if (is_of_build_folder(file.test)) (file.listed ? has_entries : has_unlisted) = true;
    }
    if (!has_entries || has_unlisted) continue;
    for (const Section& section : suite.overrides) {
      for (const PlacedPattern& each : section.tests) {
        const auto is_matched = [&](const Test* test) {
          return test->ties ? each.pattern.names(*test) : each.pattern.covers(test->path);
        };
        if (std::ranges::none_of(tests, is_matched)) throw_idle_override(suite, each);
      }
    }
  }
}

}  // namespace assay
