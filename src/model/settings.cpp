#include "model/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay {

bool Tolerance::allows(long double expected, long double actual) const {
  const long double bound = bound_at(expected);
  // Arithmetic decides only where its own rounding is small beside the bound.
  const long double rounding = std::abs(expected) * std::numeric_limits<long double>::epsilon();
  // A decimal bound has no exact binary form, yet 1.1 is within 0.1 of 1.
  return rounding < bound && std::abs(actual - expected) <= bound * (1 + 1e-9L);
}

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
