#include "formats/automake/make_database.hpp"

#include <algorithm>
#include <set>

#include "model/text.hpp"

namespace assay::automake {
namespace {

// What the % stands for.
std::optional<std::string_view> stem_in(std::string_view target, std::string_view pattern) {
  const std::size_t mark = pattern.find('%');
  if (mark == std::string_view::npos || target.size() < pattern.size() ||
      !target.starts_with(pattern.substr(0, mark)) || !target.ends_with(pattern.substr(mark + 1)))
    return std::nullopt;
  return target.substr(mark, target.size() + 1 - pattern.size());
}

bool is_assignment(std::string_view word) {
  return word == "=" || word == ":=" || word == "+=" || word == "?=";
}

}  // namespace

MakeDatabase::MakeDatabase(std::string_view text) {
  const std::vector<std::string_view> lines = split_words(text, "\n");
  std::string_view section;
  MakeRule* current = nullptr;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    if (line == "# Variables" || line == "# Pattern-specific Variable Values" ||
        line == "# Directories" || line == "# Implicit Rules" || line == "# Files" ||
        line == "# VPATH Search Paths") {
      section = line.substr(2);
      current = nullptr;
    } else if (current != nullptr && line.starts_with("#  Phony target")) {
      current->is_phony = true;
    } else if (current != nullptr && line.starts_with('\t')) {
      current->recipe.append(line.substr(1)) += '\n';
    } else if (line.starts_with('#')) {
      continue;
    } else if (section == "Variables") {
      i += read_variable(std::span(lines).subspan(i));
    } else if (section.starts_with("Pattern") && line.ends_with(" :")) {
      patterns_with_variables_.emplace_back(line.substr(0, line.size() - 2));
    } else if (section == "Implicit Rules" || section == "Files") {
      current = read_rule(line, section != "Files");
    }
  }
}

// Returns how many more lines it took.
std::size_t MakeDatabase::read_variable(std::span<const std::string_view> lines) {
  std::string_view line = lines.front();
  if (!consume(line, "define ")) {
    if (const std::size_t end = line.find(" = "); end != std::string_view::npos)
      variables_.emplace(line.substr(0, end), line.substr(end + 3));
    return 0;
  }
  std::string& value = variables_[std::string(line)];
  std::size_t taken = 1;
  for (; taken < lines.size() && lines[taken] != "endef"; ++taken)
    value.append(lines[taken]) += '\n';
  return taken;
}

MakeRule* MakeDatabase::read_rule(std::string_view line, bool is_pattern) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos) return nullptr;
  const std::string target(line.substr(0, colon));
  // These rules are most of the text, and bear on no test.
  if (target.ends_with(".o") || target.ends_with(".lo") || target.ends_with(".h")) return nullptr;
  MakeRule& rule =
      is_pattern ? pattern_rules_.emplace_back(target, MakeRule()).second : rules_[target];
  const std::vector<std::string_view> words = split_words(line.substr(colon + 1));
  if (std::ranges::any_of(words, is_assignment)) {
    rule.has_variables = true;
    return &rule;
  }
  for (const std::string_view word : words) {
    if (word != "|" && word != ":") rule.prerequisites.emplace_back(word);
  }
  return &rule;
}

const MakeRule& MakeDatabase::rule(std::string_view target) const {
  static const MakeRule none;
  const auto found = rules_.find(target);
  return found != rules_.end() ? found->second : none;
}

std::vector<MakeRule> MakeDatabase::pattern_rules_for(std::string_view target) const {
  std::vector<MakeRule> fitting;
  for (const auto& [pattern, rule] : pattern_rules_) {
    const auto stem =
        pattern == "%" || rule.recipe.empty() ? std::nullopt : stem_in(target, pattern);
    if (!stem) continue;
    for (std::string& file : fitting.emplace_back(rule).prerequisites)
      file = replace_all(file, "%", *stem);
  }
  return fitting;
}

bool MakeDatabase::sets_variables_for(std::string_view target) const {
  return rule(target).has_variables ||
         std::ranges::any_of(patterns_with_variables_, [&](const std::string& pattern) {
           return stem_in(target, pattern).has_value();
         });
}

bool MakeDatabase::depends_on_target(std::string_view text) const {
  std::vector<std::string_view> pending{text};
  std::set<std::string_view> seen;
  while (!pending.empty()) {
    std::string_view rest = pending.back();
    pending.pop_back();
    for (std::size_t at = 0; (at = rest.find('$')) < rest.size() - 1 && !rest.empty();) {
      rest.remove_prefix(at + 1);
      if (consume(rest, "$")) continue;
      const bool is_long = consume(rest, "(") || consume(rest, "{");
      if (!rest.empty() && contains("@*<^+?|", rest.front())) return true;
      if (is_long) consume(rest, "call ");
      const std::string_view name = rest.substr(0, is_long ? rest.find_first_of(":,)} $") : 1);
      if (const auto found = variables_.find(name);
          found != variables_.end() && seen.insert(name).second)
        pending.emplace_back(found->second);
    }
  }
  return false;
}

}  // namespace assay::automake
