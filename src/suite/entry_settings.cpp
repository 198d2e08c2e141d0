#include "suite/entry_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/placeholders.hpp"
#include "settings/core_keys.hpp"

namespace assay {
namespace {

bool any_means(const std::vector<PlacedPattern>& patterns, const Test& test, const Test& owner) {
  return std::ranges::any_of(patterns, [&](const PlacedPattern& each) {
    return is_meant(each.pattern, test) || (&owner != &test && is_meant(each.pattern, owner));
  });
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

}  // namespace

const Suite* suite_of(const Project& project, const Test& test) {
  const auto found = std::ranges::find(project.suites, test.settings->suite, &Suite::name);
  return found != project.suites.end() ? &*found : nullptr;
}

bool is_meant(const PathPattern& pattern, const Test& test) {
  return test.ties || (test.entry && pattern.has_names()) ? pattern.names(test)
                                                          : pattern.covers(test.path);
}

// Of the suite's patterns, only those for its container count: a bare one is a path.
bool is_in_suite(const Suite& suite, const Test& test, const Test& owner) {
  const auto takes = [&](const PlacedPattern& each) {
    if (!each.pattern.has_names()) return each.pattern.covers(source_of(test));
    return each.pattern.names(test) || is_meant(each.pattern, owner);
  };
  const bool is_named_test = owner.fileless && !owner.ties;
  return (is_named_test || std::ranges::any_of(suite.section.tests, takes)) &&
         !any_means(suite.section.exclude, test, owner);
}

bool may_have_cases_in(const Suite& suite, const Test& test) {
  return !any_means(suite.section.exclude, test, test) &&
         std::ranges::any_of(suite.section.tests, [&](const PlacedPattern& each) {
           return each.pattern.has_names() && each.pattern.may_name_case_of(test);
         });
}

std::vector<const Section*> EntrySettings::sections_for(const Test& test, const Test& owner) const {
  if (suite_ == nullptr) return {};
  std::vector<const Section*> sections{&suite_->section};
  for (const Section& section : suite_->overrides) {
    if (any_means(section.tests, test, owner) && !any_means(section.exclude, test, owner))
      sections.push_back(&section);
  }
  for (const NamedTest& named : suite_->named_tests) {
    if (owner.fileless && !owner.ties && named.name == owner.entry->name)
      sections.push_back(&named.section);
  }
  return sections;
}

std::shared_ptr<const Settings> EntrySettings::of(const Test& test, const Test& owner) {
  const std::vector<const Section*> sections = sections_for(test, owner);
  if (&owner != &test && sections == sections_for(owner, owner)) return owner.settings;
  std::shared_ptr<const Settings>& shared = shared_[sections];
  if (shared) return shared;
  Settings settings = *maker_.settings_for(sections, test.variant, test.settings->stage);
  if (core_keys.variants.of(settings) != core_keys.variants.of(test) ||
      core_keys.format.of(settings) != core_keys.format.of(test)) {
    sections.back()->tests.front().fail(
        folder_ != nullptr ? R"(in a build folder, "variants" and "format" are for the whole suite)"
                           : R"("variants" and "format" are for a whole program)");
  }
  if (folder_ != nullptr) {
    add_script(core_keys.setup, folder_->setup, false, settings);
    add_script(core_keys.teardown, folder_->teardown, true, settings);
  }
  return shared = std::make_shared<const Settings>(std::move(settings));
}

}  // namespace assay
