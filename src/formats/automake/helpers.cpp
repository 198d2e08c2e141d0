#include "formats/automake/helpers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/build_folder.hpp"
#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::automake {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word(text[at - 1])) && (end == text.size() || !is_word(text[end])))
      return true;
  }
  return false;
}

// Those that the project's own rules have given to the goals of `make check`.
Texts added_prerequisites(const MakeFolder& folder) {
  std::set<std::string> seen{"all", "all-am", "Makefile"};
  for (const std::string& goal : folder.check_goals()) seen.insert(goal);
  for (const auto& [name, value] : folder.variables) {
    if (name != "TESTS" && name != "TEST_LOGS" && name != "BUILT_SOURCES" &&
        !name.starts_with("check_"))
      continue;
    for (const std::string_view word : split_words(value)) seen.emplace(word);
  }
  Texts added;
  for (const std::string& goal : folder.check_goals()) {
    for (const std::string& target : folder.database.rule(goal).prerequisites) {
      const MakeRule& rule = folder.database.rule(target);
      if (seen.insert(target).second && (!rule.recipe.empty() || !rule.prerequisites.empty()))
        added.push_back(target);
    }
  }
  return added;
}

// Any other target may be a check of its own, which leaves no file.
bool is_helper(const MakeFolder& folder, const std::string& target) {
  const MakeRule& rule = folder.database.rule(target);
  const auto is_object = [](const std::string& file) {
    return file.ends_with(".o") || file.ends_with(".lo");
  };
  return !rule.is_phony &&
         (!folder.locate(target).empty() || std::ranges::any_of(rule.prerequisites, is_object));
}

}  // namespace

std::string script_text(const AutomakeRecipe& recipe) {
  const std::string path = join(recipe.folder, recipe.file);
  if (!is_file(path)) return {};
  std::string text = Content::of_file(path).read(0, mebibyte);
  return contains(text, '\0') ? "" : text;
}

Texts check_targets(const MakeFolder& folder) {
  Texts targets;
  for (const auto& [name, value] : folder.variables) {
    const std::string_view kind = std::string_view(name).substr(name.find('_') + 1);
    if (name.starts_with("check_") &&
        std::ranges::all_of(kind, [](char c) { return c >= 'A' && c <= 'Z'; }))
      std::ranges::move(folder.words(name), std::back_inserter(targets));
  }
  for (std::string& target : added_prerequisites(folder)) {
    if (is_helper(folder, target) && std::ranges::count(targets, target) == 0)
      targets.push_back(std::move(target));
  }
  return targets;
}

Texts missing_helpers(std::span<const MakeFolder> folders, const Warn& warn) {
  Texts missing;
  for (const MakeFolder& folder : folders) {
    const Texts tests = folder.words("TESTS");
    const std::set<std::string> names(tests.begin(), tests.end());
    Texts files = folder.words("PROGRAMS");
    std::ranges::move(check_targets(folder), std::back_inserter(files));
    for (const std::string& file : files) {
      if (!names.contains(file) && folder.locate(file).empty() &&
          !folder.database.rule(file).is_phony)
        missing.push_back(join(folder.path, file));
    }
  }
  if (!missing.empty()) {
    warn(fmt::format(
        "{}{} not built, and tests may need {}; add --build", shown_path(missing.front()),
        missing.size() == 1 ? " is" : fmt::format(" and {} more are", missing.size() - 1),
        missing.size() == 1 ? "it" : "them"));
  }
  return missing;
}

// Without its helper a test may well pass: on an installed program of that name, say.
void blame_helpers(AutomakeRecipe& recipe, const Texts& helpers) {
  if (helpers.empty() || !recipe.missing.empty()) return;
  const std::string text = recipe.environment + " " + recipe.compiler + " " + script_text(recipe);
  const auto used = std::ranges::find_if(
      helpers, [&](const std::string& path) { return has_word(text, file_name(path)); });
  if (used != helpers.end()) recipe.missing = *used;
}

void warn_of_other_checks(const MakeFolder& folder, const Warn& warn) {
  const MakeDatabase& rules = folder.database;
  Texts others;
  for (const char* target : {"check-local", "check-DEJAGNU"}) {
    if (!rules.rule(target).recipe.empty() || !rules.rule(target).prerequisites.empty())
      others.emplace_back(target);
  }
  for (const char* goal : {"check", "check-am", "check-TESTS"}) {
    const std::string& recipe = rules.rule(goal).recipe;
    if (!recipe.empty() && !contains(recipe, "$(MAKE) $(AM_MAKEFLAGS)") &&
        !contains(recipe, "$(TESTS)"))
      others.emplace_back(goal);
  }
  for (std::string& target : added_prerequisites(folder)) {
    // Gnulib adds these to every project. They are about its checkout, and print a notice.
    if (target == "public-submodule-commit" || target == "check-notice") continue;
    if (!is_helper(folder, target) && std::ranges::count(others, target) == 0)
      others.push_back(std::move(target));
  }
  if (others.empty()) return;
  warn(fmt::format(
      "`make check` also runs `make {}{}`, in which assay can list no tests",
      folder.path == start_folder() ? "" : fmt::format("-C {} ", path_to_type(folder.path)),
      fmt::join(others, " ")));
}

}  // namespace assay::automake
