#include "formats/ctest/ctest_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "formats/ctest/cmake_text.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::ctest {
namespace {

constexpr std::array<std::string_view, 14> run_properties{"DISABLED",
                                                          "ENVIRONMENT",
                                                          "ENVIRONMENT_MODIFICATION",
                                                          "FAIL_REGULAR_EXPRESSION",
                                                          "PASS_REGULAR_EXPRESSION",
                                                          "REQUIRED_FILES",
                                                          "RESOURCE_GROUPS",
                                                          "SKIP_REGULAR_EXPRESSION",
                                                          "SKIP_RETURN_CODE",
                                                          "TIMEOUT",
                                                          "TIMEOUT_AFTER_MATCH",
                                                          "TIMEOUT_SIGNAL_GRACE_PERIOD",
                                                          "TIMEOUT_SIGNAL_NAME",
                                                          "WILL_FAIL"};

// They are dealt with here, or bear on no verdict.
constexpr std::array<std::string_view, 16> listing_properties{"ATTACHED_FILES",
                                                              "ATTACHED_FILES_ON_FAIL",
                                                              "COST",
                                                              "DEF_SOURCE_LINE",
                                                              "DEPENDS",
                                                              "FIXTURES_CLEANUP",
                                                              "FIXTURES_REQUIRED",
                                                              "FIXTURES_SETUP",
                                                              "GENERATED_RESOURCE_SPEC_FILE",
                                                              "LABELS",
                                                              "MEASUREMENT",
                                                              "PROCESSORS",
                                                              "PROCESSOR_AFFINITY",
                                                              "RESOURCE_LOCK",
                                                              "RUN_SERIAL",
                                                              "WORKING_DIRECTORY"};

// For each text of a list property, the tests that have it.
class TestsBy {
 public:
  void add(const Texts& keys, std::size_t test) {
    for (const std::string& key : keys) tests_[key].push_back(test);
  }

  void collect(const Texts& keys, Ties::Numbers& into) const {
    for (const std::string& key : keys) {
      if (const auto found = tests_.find(key); found != tests_.end())
        into.insert(into.end(), found->second.begin(), found->second.end());
    }
  }

 private:
  std::map<std::string, Ties::Numbers> tests_;
};

// A disabled test takes no part in fixtures.
void tie_together(std::span<const DeclaredTest> tests, std::vector<BuildEntry>& entries) {
  TestsBy name;
  TestsBy setups;
  TestsBy cleanups;
  TestsBy users;
  const auto is_disabled = [&](std::size_t i) { return is_on(tests[i].recipe.value("DISABLED")); };
  for (std::size_t i = 0; i < tests.size(); ++i) {
    name.add({tests[i].name}, i);
    setups.add(tests[i].recipe.list("FIXTURES_SETUP"), i);
    cleanups.add(tests[i].recipe.list("FIXTURES_CLEANUP"), i);
    if (!is_disabled(i)) users.add(tests[i].recipe.list("FIXTURES_REQUIRED"), i);
  }
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const CtestRecipe& recipe = tests[i].recipe;
    Ties& ties = entries[i].ties;
    if (!is_disabled(i)) setups.collect(recipe.list("FIXTURES_REQUIRED"), ties.relies_on);
    ties.after = ties.brings = ties.relies_on;
    if (!is_disabled(i)) cleanups.collect(recipe.list("FIXTURES_REQUIRED"), ties.brings);
    cleanups.collect(recipe.list("FIXTURES_SETUP"), ties.undone_by);
    users.collect(recipe.list("FIXTURES_CLEANUP"), ties.after);
    setups.collect(recipe.list("FIXTURES_CLEANUP"), ties.after);
    name.collect(recipe.list("DEPENDS"), ties.after);
  }
}

// ctest ignores a property that it does not know, and its manual has a page for each that it does.
void check_properties(DeclaredTest& test, const FolderFacts& facts, std::set<std::string>& seen,
                      const Warn& warn) {
  for (const auto& [name, values] : test.recipe.properties) {
    if (name.ends_with("_REGULAR_EXPRESSION") && std::ranges::count(run_properties, name) != 0) {
      for (const std::string& pattern : values) {
        try {
          if (seen.insert(pattern).second) from_cmake_regex(pattern);
        } catch (const Error& error) {
          warn(fmt::format(R"(the {} "{}" of the test {} never matches: {})", name,
                           clip(pattern, 100), test.name, error.what()));
        }
      }
    }
    if (std::ranges::count(run_properties, name) + std::ranges::count(listing_properties, name) !=
        0)
      continue;
    const bool is_heeded = exists(fmt::format("{}/Help/prop_test/{}.rst", facts.cmake_root, name));
    if (is_heeded)
      test.recipe.problem =
          fmt::format("assay does not know the property {}, which could change the verdict", name);
    if (!seen.insert('\0' + name).second) continue;
    warn(fmt::format(
        "assay does not know the property {} of the test {}; {}", name, test.name,
        is_heeded ? "tests that have it fail" : "it is none of ctest's either, and is ignored"));
  }
}

BuildEntry entry_of(const DeclaredTest& test, const FolderFacts& facts) {
  const CtestRecipe& recipe = test.recipe;
  BuildEntry entry{.name = test.name, .labels = recipe.list("LABELS")};
  if (!test.folder.empty() && is_within(test.folder, facts.folder))
    entry.subfolder = relative_path(test.folder, facts.folder);
  std::ranges::sort(entry.labels);
  entry.labels.erase(std::ranges::unique(entry.labels).begin(), entry.labels.end());
  Ties& ties = entry.ties;
  ties.priority = std::strtod(recipe.value("COST").c_str(), nullptr);
  if (std::isnan(ties.priority)) ties.priority = 0;
  ties.processors = std::max(std::strtol(recipe.value("PROCESSORS").c_str(), nullptr, 10), 1L);
  ties.alone = is_on(recipe.value("RUN_SERIAL"));
  ties.locks = recipe.list("RESOURCE_LOCK");
  // So each finds all of the resources free.
  if (!recipe.resource_file.empty()) ties.locks.push_back(recipe.resource_file);
  ties.used_to_be_alone = true;
  return entry;
}

}  // namespace

std::vector<BuildEntry> entries_of(Declarations declarations, const FolderFacts& facts,
                                   const Warn& warn) {
  for (const DeclaredTest& test : declarations.tests) {
    if (std::string file = test.recipe.value("GENERATED_RESOURCE_SPEC_FILE"); !file.empty())
      declarations.resource_file = std::move(file);
  }
  std::vector<BuildEntry> entries;
  std::set<std::string> seen;
  for (DeclaredTest& test : declarations.tests) {
    CtestRecipe& recipe = test.recipe;
    check_properties(test, facts, seen, warn);
    if (!declarations.resource_file.empty() && !recipe.value("RESOURCE_GROUPS").empty())
      recipe.resource_file = absolute_path(declarations.resource_file, facts.folder);
    entries.push_back(entry_of(test, facts));
  }
  tie_together(declarations.tests, entries);
  for (std::size_t i = 0; i < entries.size(); ++i) {
    CtestRecipe& recipe = declarations.tests[i].recipe;
    const std::string cwd = recipe.value("WORKING_DIRECTORY");
    recipe.cwd = absolute_path(cwd.empty() ? declarations.tests[i].folder : cwd, facts.folder);
    recipe.config = facts.config;
    recipe.unset_is_final = facts.release >= std::pair(4, 4);
    recipe.build_root = facts.build_root;
    recipe.folder_env = declarations.env;
    if (!facts.timeout.empty()) recipe.properties.try_emplace("TIMEOUT", Texts{facts.timeout});
    std::erase_if(recipe.properties, [](const auto& property) {
      return std::ranges::count(run_properties, property.first) == 0;
    });
    entries[i].recipe = packed(recipe);
  }
  return entries;
}

}  // namespace assay::ctest
