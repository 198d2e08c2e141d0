#include "formats/automake/automake_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "sys/content.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay::automake {
namespace {

// The stable_hash() of the code in test-driver, from Automake 1.14 to 1.19. Any other is run.
constexpr std::array stock_drivers{0x1f590109U, 0x04c905faU, 0x68625ab7U, 0x5793c4b1U, 0x83e83637U};

bool is_stock_driver(const MakeFolder& folder, std::string_view driver) {
  const std::string shell = folder.value("SHELL") + " ";
  if (!consume(driver, shell)) return false;
  const std::string text = text_or_nothing(join(folder.path, driver));
  std::string code;
  for (const std::string_view line : split_lines(text)) {
    if (!trim(line).empty() && !trim(line).starts_with('#') && !line.starts_with("scriptversion="))
      code += line;
  }
  return std::ranges::count(stock_drivers, stable_hash(code)) != 0;
}

// "SH_LOG" for the rule that Automake writes for .sh files. Empty for any other recipe.
std::string log_prefix_in(std::string_view recipe) {
  constexpr std::string_view before = "$(am__check_pre) $(";
  const std::size_t start = recipe.find(before);
  const std::size_t end = recipe.find(R"(_DRIVER) --test-name "$$f")", start);
  if (!recipe.starts_with("@p='") || end == std::string_view::npos ||
      !trim(recipe).ends_with(R"("$$tst" $(AM_TESTS_FD_REDIRECT))"))
    return {};
  return std::string(recipe.substr(start + before.size(), end - start - before.size()));
}

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word(text[at - 1])) && (end == text.size() || !is_word(text[end])))
      return true;
  }
  return false;
}

// Empty for a program.
std::string script_text(const AutomakeRecipe& recipe) {
  const std::string path = join(recipe.folder, recipe.file);
  if (!is_file(path)) return {};
  std::string text = Content::of_file(path).read(0, mebibyte);
  return contains(text, '\0') ? "" : text;
}

class FolderReader {
 public:
  FolderReader(const MakeFolder& folder, const Warn& warn) : folder_(folder), warn_(warn) {
    for (std::string& name : folder.words("XFAIL_TESTS")) should_fail_.insert(std::move(name));
  }

  std::vector<AutomakeRecipe> recipes() {
    const Texts tests = folder_.words("TESTS");
    std::vector<AutomakeRecipe> all;
    if (folder_.value("am__check_pre").empty()) {
      for (const std::string& name : folder_.database.has_rule("check-TESTS") ? tests : Texts())
        all.push_back(serial(name));
      return all;
    }
    if (folder_.value("am__common_driver_flags").empty())
      throw Error(
          "its parallel harness is that of Automake 1.11, and assay reads those from 1.12 on");
    names_.insert(tests.begin(), tests.end());
    std::set<std::string> logs;
    for (const std::string& log : folder_.words("TEST_LOGS")) {
      if (logs.insert(log).second) all.push_back(parallel(log));
    }
    for (AutomakeRecipe& recipe : all) find_missing(recipe, logs);
    return all;
  }

 private:
  AutomakeRecipe common(const std::string& source) const {
    AutomakeRecipe recipe{.folder = folder_.path,
                          .name = source,
                          .file = folder_.locate(source),
                          .srcdir = folder_.value("srcdir"),
                          .shell = folder_.value("SHELL"),
                          .env = folder_.env,
                          .environment = folder_.value("TESTS_ENVIRONMENT"),
                          .redirect = folder_.value("AM_TESTS_FD_REDIRECT")};
    if (recipe.file.empty()) recipe.missing = join(folder_.path, source);
    if (recipe.file == source && !source.starts_with('/')) recipe.file = "./" + source;
    recipe.should_fail = should_fail_.contains(source);
    return recipe;
  }

  AutomakeRecipe serial(const std::string& name) const {
    AutomakeRecipe recipe = common(name);
    recipe.harness = Harness::serial;
    recipe.has_hard_errors = false;
    return recipe;
  }

  // Its own, or else the first pattern rule whose source is there or is a test.
  MakeRule rule_for(const std::string& log) const {
    MakeRule own = folder_.database.rule(log);
    if (!own.recipe.empty()) return own;
    for (MakeRule& rule : folder_.database.pattern_rules_for(log)) {
      if (rule.prerequisites.empty()) continue;
      const std::string& source = rule.prerequisites.front();
      if (!names_.contains(source) && folder_.locate(source).empty()) continue;
      rule.prerequisites.insert(rule.prerequisites.end(), own.prerequisites.begin(),
                                own.prerequisites.end());
      return std::move(rule);
    }
    return own;
  }

  AutomakeRecipe parallel(const std::string& log) {
    const MakeRule rule = rule_for(log);
    const std::string prefix = log_prefix_in(rule.recipe);
    const std::string base = log.substr(0, log.size() - extension_of(log).size());
    const bool has_source = !rule.recipe.empty() && !rule.prerequisites.empty() &&
                            (!prefix.empty() || names_.contains(rule.prerequisites.front()));
    AutomakeRecipe recipe = common(has_source ? rule.prerequisites.front() : base);
    if (!has_source) recipe.missing.clear();
    if (std::string_view name = recipe.name; consume(name, recipe.srcdir + "/")) recipe.name = name;
    recipe.should_fail = should_fail_.contains(recipe.name) || should_fail_.contains(recipe.file);
    recipe.log = log;
    recipe.prerequisites = rule.prerequisites;
    if (prefix.empty() || folder_.database.sets_variables_for(log) || depends_on_target(prefix)) {
      recipe.harness = Harness::own_rule;
      recipe.call = folder_.call;
      // make 4.4 deletes a file that only its -o and a pattern rule name, as an intermediate one.
      std::ranges::copy_if(
          rule.prerequisites, std::back_inserter(recipe.left_alone), [&](const std::string& file) {
            const MakeRule& own = folder_.database.rule(file);
            return own.is_phony || !own.recipe.empty() ||
                   std::ranges::count(folder_.database.rule(log).prerequisites, file) != 0;
          });
      return recipe;
    }
    const auto joined = [&](const std::string& name) {
      return std::string(trim(folder_.value("AM_" + name) + " " + folder_.value(name)));
    };
    recipe.environment = joined("TESTS_ENVIRONMENT");
    recipe.driver = folder_.value(prefix + "_DRIVER");
    recipe.driver_flags = joined(prefix + "_DRIVER_FLAGS");
    recipe.compiler = folder_.value(prefix + "_COMPILE");
    recipe.has_hard_errors = folder_.value("DISABLE_HARD_ERRORS").empty();
    const auto [known, is_new] = stock_.try_emplace(recipe.driver);
    if (is_new) known->second = is_stock_driver(folder_, recipe.driver);
    if (!known->second || !recipe.driver_flags.empty()) recipe.harness = Harness::own_driver;
    return recipe;
  }

  bool depends_on_target(const std::string& prefix) {
    const auto [known, is_new] = per_target_.try_emplace(prefix);
    if (is_new) {
      known->second = folder_.database.depends_on_target(fmt::format(
          "$(AM_TESTS_ENVIRONMENT) $(TESTS_ENVIRONMENT) $(AM_TESTS_FD_REDIRECT) $(XFAIL_TESTS) "
          "$({0}_DRIVER) $(AM_{0}_DRIVER_FLAGS) $({0}_DRIVER_FLAGS) $({0}_COMPILE)",
          prefix));
    }
    return known->second;
  }

  void find_missing(AutomakeRecipe& recipe, const std::set<std::string>& logs) const {
    for (const std::string& file : recipe.prerequisites) {
      if (logs.contains(file) || !folder_.locate(file).empty()) continue;
      if (!folder_.database.rule(file).is_phony) {
        recipe.missing = join(folder_.path, file);
      } else {
        warn_(fmt::format("tests in {} depend on the phony target {}, which only --build makes",
                          shown_path(folder_.path), file));
      }
    }
  }

  const MakeFolder& folder_;
  const Warn& warn_;
  std::set<std::string> should_fail_;
  std::set<std::string> names_;
  std::map<std::string, bool> stock_;       // by driver
  std::map<std::string, bool> per_target_;  // by prefix
};

void warn_of_other_checks(const MakeFolder& folder, const Warn& warn) {
  const MakeDatabase& rules = folder.database;
  Texts others;
  for (const char* target : {"check-local", "check-DEJAGNU"}) {
    if (!rules.rule(target).recipe.empty() || !rules.rule(target).prerequisites.empty())
      others.emplace_back(target);
  }
  for (const char* goal : {"check", "check-am", "check-TESTS"}) {
    const MakeRule& rule = rules.rule(goal);
    if (!rule.recipe.empty() && !contains(rule.recipe, "$(MAKE) $(AM_MAKEFLAGS)") &&
        !contains(rule.recipe, "$(TESTS)"))
      others.emplace_back(goal);
    for (const std::string& target : rule.prerequisites) {
      const bool is_usual =
          target == "check-am" || target == "check-recursive" || target.starts_with("all");
      if (!is_usual && rules.rule(target).is_phony && std::ranges::count(others, target) == 0)
        others.push_back(target);
    }
  }
  if (others.empty()) return;
  warn(fmt::format(
      "`make check` also runs `make {}{}`, in which assay can list no tests",
      folder.path == start_folder() ? "" : fmt::format("-C {} ", path_to_type(folder.path)),
      fmt::join(others, " ")));
}

// Programs and data that are no tests themselves, and are not built.
Texts missing_helpers(std::span<const MakeFolder> folders) {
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

void add_entries(std::vector<AutomakeRecipe> recipes, bool in_turn, const std::string& top,
                 std::vector<BuildEntry>& entries) {
  const std::size_t first = entries.size();
  std::map<std::string, std::size_t> by_log;
  for (std::size_t i = 0; i < recipes.size(); ++i) by_log[recipes[i].log] = i;
  for (std::size_t i = 0; i < recipes.size(); ++i) {
    const AutomakeRecipe& recipe = recipes[i];
    BuildEntry& entry = entries.emplace_back();
    entry.name =
        recipe.folder == top ? recipe.name : relative_path(recipe.folder, top) + "/" + recipe.name;
    entry.short_name = recipe.name;
    entry.ties.phase = first;
    entry.ties.in_turn = in_turn;
    for (const std::string& file : recipe.prerequisites) {
      const auto earlier = by_log.find(file);
      if (earlier == by_log.end()) continue;
      entry.ties.after.push_back(first + earlier->second);
      if (contains(script_text(recipe), ".log") || contains(script_text(recipe), ".trs"))
        recipes[earlier->second].keeps_log = true;
    }
    entry.ties.brings = entry.ties.after;
  }
  for (std::size_t i = 0; i < recipes.size(); ++i) entries[first + i].recipe = packed(recipes[i]);
}

}  // namespace

Texts check_targets(const MakeFolder& folder) {
  Texts targets;
  for (const auto& [name, value] : folder.variables) {
    const std::string_view kind = std::string_view(name).substr(name.find('_') + 1);
    if (name.starts_with("check_") &&
        std::ranges::all_of(kind, [](char c) { return c >= 'A' && c <= 'Z'; }))
      std::ranges::move(folder.words(name), std::back_inserter(targets));
  }
  return targets;
}

std::vector<BuildEntry> entries_of(std::span<const MakeFolder> folders, const std::string& top,
                                   const Warn& warn) {
  const Texts helpers = missing_helpers(folders);
  if (!helpers.empty()) {
    warn(fmt::format(
        "{}{} not built, and tests may need {}; add --build", shown_path(helpers.front()),
        helpers.size() == 1 ? " is" : fmt::format(" and {} more are", helpers.size() - 1),
        helpers.size() == 1 ? "it" : "them"));
  }
  std::vector<BuildEntry> entries;
  for (const MakeFolder& folder : folders) {
    warn_of_other_checks(folder, warn);
    std::vector<AutomakeRecipe> recipes = FolderReader(folder, warn).recipes();
    for (AutomakeRecipe& recipe : recipes) blame_helpers(recipe, helpers);
    const bool in_turn = !recipes.empty() && (recipes.front().harness == Harness::serial ||
                                              folder.database.has_rule(".NOTPARALLEL"));
    add_entries(std::move(recipes), in_turn, top, entries);
  }
  return entries;
}

}  // namespace assay::automake
