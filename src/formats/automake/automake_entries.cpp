#include "formats/automake/automake_entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "formats/automake/helpers.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "sys/process.hpp"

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

class FolderReader {
 public:
  FolderReader(const MakeFolder& folder, const Warn& warn) : folder_(folder), warn_(warn) {
    for (std::string& name : folder.words("XFAIL_TESTS")) should_fail_.insert(std::move(name));
  }

  std::vector<AutomakeRecipe> recipes() {
    const Texts tests = folder_.words("TESTS");
    std::vector<AutomakeRecipe> all;
    if (folder_.value("am__check_pre").empty()) {
      for (const std::string& name : serial_names()) all.push_back(serial(name));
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

  // The shell expands the wildcards among them.
  Texts serial_names() const {
    if (!folder_.database.has_rule("check-TESTS")) return {};
    const std::string list = folder_.value("TESTS");
    if (list.find_first_of("*?[") == std::string::npos) return folder_.words("TESTS");
    const std::string expanded = output_of({{"/bin/sh", "-c", "echo $0", list}, folder_.path});
    const std::vector<std::string_view> names = split_words(expanded);
    return {names.begin(), names.end()};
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
      const std::string script = script_text(recipe);
      if (contains(script, ".log") || contains(script, ".trs"))
        recipes[earlier->second].keeps_log = true;
    }
    entry.ties.brings = entry.ties.after;
  }
  for (std::size_t i = 0; i < recipes.size(); ++i) entries[first + i].recipe = packed(recipes[i]);
}

}  // namespace

std::vector<BuildEntry> entries_of(std::span<const MakeFolder> folders, const std::string& top,
                                   const Warn& warn) {
  const Texts helpers = missing_helpers(folders, warn);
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
