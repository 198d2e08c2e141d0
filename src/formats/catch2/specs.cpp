#include "formats/catch2/specs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

namespace assay::catch2 {
namespace {

// Any other option is taken to have a value, since a program may add options of its own.
bool stands_alone(std::string_view option) {
  static constexpr auto switches = std::to_array<std::string_view>(
      {"--success", "--break", "--nothrow", "--invisibles", "--abort", "--filenames-as-tags",
       "--skip-benchmarks", "--allow-running-no-tests", "--benchmark-no-analysis"});
  return std::ranges::count(switches, option) != 0 ||
         option.find_first_of("=:") != std::string_view::npos ||
         option.find_first_not_of("sbeia#", 1) == std::string_view::npos;
}

// "exclude:" cannot be quoted either, the file holds a spec on each line, and XML has odd bytes as
// "\xFF".
std::string pattern_for(std::string_view name) {
  std::string pattern(name.substr(0, std::min(name.find_first_of("\r\n"), name.find("\\x"))));
  if (pattern.size() != name.size() || pattern.empty()) pattern += '*';
  if (pattern.starts_with("exclude:")) pattern.front() = '*';
  return pattern;
}

// Both are in lower case.
bool selects(std::string_view pattern, std::string_view name) {
  const bool any_start = consume(pattern, "*");
  const bool any_end = pattern.ends_with('*');
  if (any_end) pattern.remove_suffix(1);
  if (any_start) return any_end ? contains(name, pattern) : name.ends_with(pattern);
  return any_end ? name.starts_with(pattern) : name == pattern;
}

}  // namespace

Texts take_specs(Texts& arguments) {
  Texts specs;
  Texts others;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string& word = arguments[i];
    const bool is_option = word.starts_with('-');
    Texts& into = !is_option || word == "-f" || word.starts_with("--input-file") ? specs : others;
    into.push_back(word);
    if (is_option && !stands_alone(word) && i + 1 < arguments.size() &&
        !arguments[i + 1].starts_with('-'))
      into.push_back(arguments[++i]);
  }
  arguments = std::move(others);
  return specs;
}

bool drop_options(Texts& arguments, std::initializer_list<std::string_view> names) {
  const std::size_t before = arguments.size();
  for (auto word = arguments.begin(); word != arguments.end();) {
    const std::string name = word->substr(0, word->find_first_of("=:"));
    if (std::ranges::count(names, name) == 0) {
      ++word;
    } else {
      word = arguments.erase(word, word + (name == *word && word + 1 != arguments.end() ? 2 : 1));
    }
  }
  return arguments.size() != before;
}

Texts alternatives_in(const Texts& specs) {
  Texts parts(1);
  for (const std::string& spec : specs) {
    if (spec.starts_with('-')) return {};
    for (bool is_quoted = false; const char c : spec) {
      if (c == ',' && !is_quoted) {
        parts.emplace_back();
      } else {
        parts.back() += c;
      }
      is_quoted = c == '\\' && !is_quoted;
    }
  }
  std::erase(parts, "");
  return parts;
}

std::optional<std::string> name_in(std::string_view spec) {
  std::string name;
  for (std::size_t i = 0; i < spec.size(); ++i) {
    if (contains("[,", spec[i]) || (i == 0 && contains("~\"", spec[i]))) return std::nullopt;
    if (spec[i] == '\\' && i + 1 < spec.size()) ++i;
    name += spec[i];
  }
  if (name.starts_with('*') || name.ends_with('*') || name != pattern_for(name))
    return std::nullopt;
  return std::string(trim(name));
}

std::string spec_for(std::string_view name) {
  std::string spec = "\"";
  for (const char c : pattern_for(name)) spec.append(contains("\\,[]\"", c) ? "\\" : "") += c;
  return spec + '"';
}

void single_out(std::vector<ListedCase>& cases, bool has_shards) {
  Texts names;
  names.reserve(cases.size());
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const ListedCase& each : cases) ++uses[names.emplace_back(lower(each.facts.name))];
  for (ListedCase& each : cases) {
    ProgramCase& own = each.facts;
    const std::string& name = names[own.place];
    const std::string pattern = lower(pattern_for(own.name));
    if (uses.at(name) == 1 && !pattern.starts_with('*') && !pattern.ends_with('*')) continue;
    std::string spec = spec_for(own.name);
    std::size_t count = 0;
    std::size_t before = 0;
    for (std::size_t other = 0; other < cases.size(); ++other) {
      if (!selects(pattern, names[other])) continue;
      ++count;
      if (other < own.place) ++before;
      if (has_shards || other == own.place) continue;
      if (selects(lower(pattern_for(cases[other].facts.name)), name)) {
        own.plainly = false;  // the other runs too, and a summary would not tell them apart
      } else {
        spec += "~" + spec_for(cases[other].facts.name);
      }
    }
    if (count == 1) continue;
    own.singling = {std::move(spec)};
    if (has_shards)
      own.singling.insert(own.singling.end(), {"--shard-count", std::to_string(count),
                                               "--shard-index", std::to_string(before)});
  }
}

}  // namespace assay::catch2
