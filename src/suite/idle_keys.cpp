#include "suite/idle_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/registry.hpp"

namespace assay {
namespace {

bool has_key(const Format& format, std::string_view name) {
  std::vector<const AnyKey*> keys = format.facts.optional_keys;
  if (const KeyTable* own = format.facts.keys)
    keys.insert(keys.end(), own->all.begin(), own->all.end());
  return std::ranges::count(keys, name, &AnyKey::name) != 0;
}

bool is_foreign(std::string_view key, const Format& format) {
  return !has_key(format, key) && std::ranges::any_of(all_formats(), [&](const Format* each) {
    return has_key(*each, key);
  });
}

}  // namespace

std::vector<std::string> idle_keys(std::span<const Candidate> files) {
  using PlacedKey = std::pair<std::string_view, std::string_view>;  // its place and its key
  std::map<PlacedKey, std::string_view> idle;                       // to a format that has it
  std::set<PlacedKey> heeded;
  std::set<std::pair<const Settings*, std::string_view>> seen;
  for (const Candidate& file : files) {
    const Test& test = file.test;
    if (!seen.emplace(test.settings.get(), test.format).second) continue;
    for (const auto& [key, origin] : test.settings->origins) {
      if (origin.beats_comments) continue;
      if (is_foreign(key, format_named(test.format))) {
        idle.try_emplace({origin.place, key}, test.format);
      } else {
        heeded.emplace(origin.place, key);
      }
    }
  }
  std::vector<std::string> warnings;
  for (const auto& [setting, format] : idle) {
    if (!heeded.contains(setting))
      warnings.push_back(fmt::format(R"({}: "{}" has no effect on {} tests)", setting.first,
                                     setting.second, format));
  }
  return warnings;
}

}  // namespace assay
