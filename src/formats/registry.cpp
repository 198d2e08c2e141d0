#include "formats/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "formats/all_formats.hpp"
#include "formats/build_folder.hpp"
#include "settings/target_keys.hpp"
#include "settings/toml_value.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

bool is_bare_program(const Test& file) {
  const std::initializer_list<const AnyKey*> golden_keys{&core_keys.command, &core_keys.references,
                                                         &core_keys.outputs};
  return std::ranges::none_of(golden_keys,
                              [&](const AnyKey* key) { return key->is_set(*file.settings); }) &&
         !exists(file.path + ".ref") && !exists(file.path + ".REF") && is_executable(file.path) &&
         (file.variant.empty() || !exists(with_extension(file.path, file.variant)));
}

}  // namespace

std::span<const Format* const> all_formats() {
  static const std::array formats{
#define ASSAY_FORMAT(name) &name##_format(),
#include "formats/registry.def"
#undef ASSAY_FORMAT
  };
  return formats;
}

std::span<const Framework* const> all_frameworks() {
  static const std::vector<const Framework*> frameworks = [] {
    std::vector<const Framework*> all;
    for (const Format* format : all_formats()) {
      if (const Framework* framework = format->as_framework()) all.push_back(framework);
    }
    return all;
  }();
  return frameworks;
}

const Format& default_format() { return golden_format(); }

std::span<const AnyKey* const> all_keys() {
  static const std::vector<const AnyKey*> keys = [] {
    std::vector<const AnyKey*> all = core_keys.all;
    all.insert(all.end(), target_keys.all.begin(), target_keys.all.end());
    for (const Format* format : all_formats()) {
      if (const KeyTable* own = format->facts.keys)
        all.insert(all.end(), own->all.begin(), own->all.end());
    }
    return all;
  }();
  return keys;
}

std::vector<std::string_view> setting_keys() {
  std::vector<std::string_view> names;
  for (const AnyKey* key : all_keys()) {
    if (key->is_in_toml()) names.push_back(key->name());
  }
  std::ranges::sort(names);
  return names;
}

void read_setting(const TomlValue& value, Scope scope, Layer& layer) {
  (*std::ranges::find(all_keys(), value.key(), &AnyKey::name))->read(value, scope, layer);
}

std::string variant_name_problem(std::string_view name) {
  const auto allowed = [](char c) { return is_word(c) || contains("-+.", c); };
  if (name.empty() || !is_word(name.front()) || !std::ranges::all_of(name, allowed))
    return fmt::format(R"("{}" cannot be a variant: use letters, digits and _ - + .)", name);
  for (const Format* format : all_formats()) {
    for (const std::string_view taken : format->facts.reserved_extensions) {
      if (ends_with_nocase(fmt::format(".{}", name), taken))
        return fmt::format(R"("{}" cannot be a variant: NAME{} has another meaning)", name, taken);
    }
  }
  return {};
}

const Format& format_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Format* format : all_formats()) {
    if (equal_nocase(format->name(), name)) return *format;
    names.push_back(format->name());
  }
  throw Error(fmt::format(R"(unknown format "{}": use one of {})", name, fmt::join(names, ", ")));
}

const Format* format_claiming(const FoundFile& file) {
  const Format* winner = nullptr;
  Claim best = Claim::none;
  for (const Format* format : all_formats()) {
    if (const Claim claim = format->claim(file); claim > best) {
      winner = format;
      best = claim;
    }
    if (best == Claim::by_extension) break;
  }
  return winner;
}

const Format& format_by_content(const Test& file, std::string_view head, const Warn& warn) {
  const bool is_bare = file.format == default_format().name() && is_bare_program(file);
  for (const Format* format : all_formats()) {
    if ((is_bare || !format->facts.takes_bare_programs) && format->recognises(file, head, warn))
      return *format;
  }
  return format_named(file.format);
}

std::string files_looked_for() {
  std::vector<std::string_view> kinds;
  for (const Format* format : all_formats()) {
    if (!format->facts.looked_for.empty()) kinds.push_back(format->facts.looked_for);
  }
  return fmt::format("{} and {}", fmt::join(kinds.begin(), kinds.end() - 1, ", "), kinds.back());
}

std::string_view owner_of(const FoundFile& file, std::span<const std::string> variants) {
  for (const Format* format : all_formats()) {
    if (const std::string_view owner = format->owner_of(file, variants); !owner.empty())
      return owner;
  }
  return {};
}

const Format* format_of_top_file(std::string_view name) {
  for (const Format* format : all_formats()) {
    const BuildFormat* build = format->as_build_format();
    if (build != nullptr && !name.empty() && build->top_file() == name) return format;
  }
  return nullptr;
}

bool marks_test_folder(std::string_view name) {
  return std::ranges::any_of(
      all_formats(), [&](const Format* format) { return format->facts.folder_mark == name; });
}

}  // namespace assay
