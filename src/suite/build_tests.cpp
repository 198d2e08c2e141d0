#include "suite/build_tests.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/registry.hpp"
#include "settings/core_keys.hpp"
#include "suite/build_search.hpp"
#include "suite/entry_settings.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {

Test test_of(const BuildEntry& entry, const Test& container) {
  const std::string& folder = source_of(container);
  Test test = container;
  test.id.name = entry.name;
  test.path = absolute_path(join(folder, entry.subfolder.empty() ? "." : entry.subfolder)) + "/" +
              entry.name;
  if (!entry.program.empty()) test.path = absolute_path(entry.program, folder);
  test.fileless = true;
  test.entry = std::make_shared<const ContainerEntry>(
      ContainerEntry{folder, entry.name, 0, entry.recipe, entry.short_name, entry.labels});
  test.ties = std::make_shared<const Ties>(entry.ties);
  return test;
}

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
  // It is asked of every file, so it goes by names, which are quicker to compare than to look up.
  static const std::vector<const BuildFormat*> formats = build_formats(nullptr);
  const auto format = std::ranges::find(formats, test.format, &Format::name);
  if (format == formats.end()) return false;
  return (*format)->files() != BuildFormat::Files::are_tests ||
         (test.entry ? !test.entry->text.empty() : is_folder(test.path));
}

void add_build_tests(const Project& project, const Selection& selection, const Test& container,
                     BuildFolders& folders, std::vector<Candidate>& tests) {
  if (build_format_at(container.path, &format_named(container.format)) == nullptr) {
    const BuildFormat& format = *format_named(container.format).as_build_format();
    const std::string_view hint = format.configure_hint(folder_at(project.root));
    throw Error(fmt::format("{} is not the top of a configured {} build folder{}",
                            shown_path(container.path), container.format,
                            hint.empty() ? std::string(advice_on_files(format))
                                         : fmt::format("; `{}` makes one", hint)));
  }
  const BuildFolder& folder = folders.of(container, selection.warn);
  if (folder.entries.empty()) {
    throw Error(fmt::format("no tests found: the {} build folder {} has none", container.format,
                            shown_path(container.path)));
  }
  const Suite* suite = suite_of(project, container);
  EntrySettings settings(project, suite, selection, &folder);
  const std::size_t first = tests.size();
  for (const BuildEntry& entry : folder.entries) {
    Test test = test_of(entry, container);
    test.settings = settings.of(test, test);
    if (entry.stands_for_unknown) core_keys.listing_error.set(own_settings(test), "");
    const bool excluded = suite != nullptr && !is_in_suite(*suite, test, test);
    const bool has_cases = excluded && may_have_cases_in(*suite, test);
    tests.push_back({.test = std::move(test),
                     .listed = true,
                     .commented = false,
                     .excluded = excluded && !(has_cases && entry.stands_for_unknown),
                     .on_request = entry.on_request,
                     .has_cases_in_suite = has_cases});
  }
  if (suite == nullptr) return;
  for (const PlacedPattern& each : suite->section.tests) {
    const auto is_named = [&](const Candidate& file) {
      return each.pattern.names(file.test) || each.pattern.may_name_case_of(file.test);
    };
    if (each.pattern.has_names() && each.pattern.lead() == container.path &&
        std::ranges::none_of(std::span(tests).subspan(first), is_named))
      throw_idle_pattern(*suite, each);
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
          return is_meant(each.pattern, *test) || each.pattern.may_name_case_of(*test);
        };
        if (std::ranges::none_of(tests, is_matched)) throw_idle_override(suite, each);
      }
    }
  }
}

}  // namespace assay
