#include "accept/scrub_hint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "match/regex.hpp"
#include "settings/toml_text.hpp"

namespace assay {
namespace {

// The word in which the lines first differ, tied to the word before it so as not to hide too much.
ScrubRule rule_for_word(std::string_view first, std::string_view second) {
  std::size_t start = std::ranges::mismatch(first, second).in1 - first.begin();
  while (start > 0 && (is_word(first[start - 1]) || first[start - 1] == '.')) --start;
  const auto is_number = [start](std::string_view line) {
    std::string_view rest = line.substr(start);
    if (!consume_number(rest)) return false;
    // A unit may follow, but no more digits, as they would in a random name.
    while (!rest.empty() && is_letter(rest.front())) rest.remove_prefix(1);
    return rest.empty() || !is_digit(rest.front());
  };
  const bool number = is_number(first) && is_number(second);
  const std::string_view before = first.substr(0, start);
  const std::string_view lead = before.substr(trim_right(before).find_last_of(" \t") + 1);
  const std::string word = number ? R"(\d+(\.\d+)?)" : R"([\w.]+)";
  const std::string with = number ? "N" : "X";
  // An indent may be the reference's own, and no part of what the test printed.
  if (trim(lead).empty()) return {(lead.empty() ? "^" : R"(^\s*\K)") + word, with};
  return {regex_quote(lead) + word, fmt::format("{}{}", lead, with)};
}

// How much of each line is left from their first difference on.
std::pair<std::size_t, std::size_t> differing_part(std::string_view first,
                                                   std::string_view second) {
  const auto [left, right] = std::ranges::mismatch(first, second);
  return {first.end() - left, second.end() - right};
}

}  // namespace

std::vector<ScrubRule> suggest_scrub(std::string_view first, std::string_view second) {
  std::string left(chomp(first));
  std::string right(chomp(second));
  std::vector<ScrubRule> rules;
  // A rule is taken if it changes what is left from the first difference on.
  const auto try_rule = [&](const ScrubRule& rule) {
    const Regex regex(rule.pattern, Regex::Unit::byte);
    const std::string new_left = regex.replace_all(left, rule.with);
    const std::string new_right = regex.replace_all(right, rule.with);
    if (differing_part(new_left, new_right) == differing_part(left, right)) return false;
    left = new_left;
    right = new_right;
    rules.push_back(rule);
    return true;
  };
  constexpr std::size_t most_rules = 4;
  while (left != right && rules.size() < most_rules) {
    if (!try_rule({"0x[0-9a-fA-F]+", "ADDR"}) && !try_rule({R"(\d\d:\d\d:\d\d(\.\d+)?)", "TIME"}) &&
        !try_rule(rule_for_word(left, right))) {
      break;
    }
  }
  return left == right ? rules : std::vector<ScrubRule>{};
}

std::string scrub_setting(std::span<const ScrubRule> rules) {
  std::vector<std::string> tables;
  for (const ScrubRule& rule : rules) {
    std::string table = fmt::format("{{ pattern = {}, with = {} }}", toml_string(rule.pattern),
                                    toml_string(rule.with));
    if (std::ranges::count(tables, table) == 0) tables.push_back(std::move(table));
  }
  return fmt::format("scrub = [{}]", fmt::join(tables, ", "));
}

}  // namespace assay
