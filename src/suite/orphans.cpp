#include "suite/orphans.hpp"

#include <algorithm>

#include "formats/launch.hpp"
#include "formats/reference_glob.hpp"
#include "formats/registry.hpp"
#include "model/placeholders.hpp"
#include "suite/path_argument.hpp"
#include "suite/suite_tests.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

// What a suite's `reference` could name, and which of that it does name for a file that exists.
class SuiteReferences {
 public:
  SuiteReferences(Project project, const Selection& selection) {
    for (Suite& suite : project.suites) suite.section.exclude.clear();  // those tests still exist
    for (const Candidate& file : suite_files(project, {.state_folder = selection.state_folder})) {
      const Test& test = file.test;
      if (test.fileless) names_.insert(test.path);
      for (const std::string& pattern : core_keys.references.of(test)) add(test, pattern);
      for (const auto& [output, patterns] : core_keys.outputs.of(test)) {
        for (const std::string& pattern : patterns) add(test, pattern);
      }
    }
  }

  bool is_used(const std::string& path) const {
    const std::string reference = path.ends_with(".diff") ? path.substr(0, path.size() - 5) : path;
    return used_.contains(reference) || std::ranges::any_of(used_globs_, [&](const Glob& glob) {
             return glob.matches(reference);
           });
  }

  bool has_owner(const FoundFile& file, std::string_view owner) const {
    return file.beside(owner) || names_.contains(join(file.folder, owner));
  }

  void for_each_possible(const Walker::Visit& visit) const {
    for (const std::string& glob : possible_) {
      PathPattern(glob + "{,.diff}", "/").for_each_file("", visit);
    }
  }

 private:
  void add(const Test& test, const std::string& pattern) {
    used_.insert(test.path);
    if (contains(pattern, "{variant}") || is_reference_glob(pattern, test)) {
      used_globs_.emplace_back(glob_of(test, pattern, false));
    } else {
      used_.insert(expand_path(pattern, test));
    }
    possible_.insert(glob_of(test, pattern, true));
  }

  // The test's reference under any variant; with `any_test`, that of any test in its folder.
  static std::string glob_of(const Test& test, const std::string& pattern, bool any_test) {
    constexpr std::string_view wildcard = "\x01";
    Test model = test;
    model.variant = wildcard;
    if (any_test) model.path = join(folder_of(test.path), wildcard);
    std::string glob = expand_glob(pattern, model);
    std::ranges::replace(glob, wildcard.front(), '*');
    return glob;
  }

  std::set<std::string> names_;  // of the tests that have no file, as paths
  std::set<std::string> used_;
  std::vector<Glob> used_globs_;
  std::set<std::string> possible_;
};

}  // namespace

std::vector<std::string> find_orphans(const Project& project, const Selection& selection) {
  std::vector<std::string> scopes;
  scopes.reserve(selection.paths.size());
  for (const std::string& path : selection.paths) {
    scopes.push_back(path_argument_of(path, project.root).path);
  }
  if (scopes.empty()) scopes.push_back(project.suites.empty() ? start_folder() : project.root);
  std::vector<std::string> variants = project.variants;
  variants.insert(variants.end(), selection.variants.begin(), selection.variants.end());

  const SuiteReferences of_suites(project, selection);
  std::set<std::string> orphans;
  const auto add_unless_used = [&](const FoundFile& file) {
    std::string path = join(file.folder, file.name);
    const auto in_scope = [&](const std::string& scope) { return is_within(path, scope); };
    if (!of_suites.is_used(path) && std::ranges::any_of(scopes, in_scope)) orphans.insert(path);
  };
  const auto check_owner = [&](const FoundFile& file) {
    const std::string_view owner = owner_of(file, variants);
    if (!owner.empty() && !of_suites.has_owner(file, owner)) add_unless_used(file);
  };
  for (const std::string& scope : scopes) {
    if (is_folder(scope)) {
      Walker(selection.state_folder).walk(scope, check_owner);
    } else {
      check_owner(found_file_at(scope, true));
    }
  }
  of_suites.for_each_possible([&](const FoundFile& file) {
    const std::string_view owner = owner_of(file, variants);
    if (owner.empty() || !of_suites.has_owner(file, owner)) add_unless_used(file);
  });
  return {orphans.begin(), orphans.end()};
}

}  // namespace assay
