#include "model/settings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace assay {

bool has_tag(const Settings& settings, std::string_view tag) {
  const auto listed = [&](std::string_view wanted) {
    return std::ranges::any_of(settings.tags,
                               [&](const std::string& own) { return equal_nocase(own, wanted); });
  };
  return equal_nocase(tag, "cui") ? !listed("gui") : listed(tag);
}

std::string variant_name_problem(std::string_view name) {
  const auto allowed = [](char c) { return is_word(c) || contains("-+.", c); };
  if (name.empty() || !is_word(name.front()) || !std::ranges::all_of(name, allowed)) {
    return fmt::format(R"("{}" cannot be a variant: use letters, digits and _ - + .)", name);
  }
  for (const std::string_view taken : {".ref", ".diff", ".test", ".t"}) {
    if (ends_with_nocase(fmt::format(".{}", name), taken)) {
      return fmt::format(R"("{}" cannot be a variant: NAME{} has another meaning)", name, taken);
    }
  }
  return {};
}

}  // namespace assay
