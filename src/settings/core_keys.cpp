#include "settings/core_keys.hpp"

#include <algorithm>

namespace assay {

const CoreKeys core_keys;

bool has_tag(const Test& test, std::string_view tag) {
  const auto listed = [&](std::string_view wanted) {
    return std::ranges::any_of(core_keys.tags.of(test),
                               [&](const std::string& own) { return equal_nocase(own, wanted); });
  };
  return equal_nocase(tag, "cui") ? !listed("gui") : listed(tag);
}

bool has_fixture(const Test& test) {
  return !core_keys.setup.of(test).empty() || !core_keys.teardown.of(test).empty();
}

MatchRules match_rules(const Test& test) {
  return {.exact_line_ends = core_keys.exact_line_ends.of(test),
          .scrub = core_keys.scrub.of(test),
          .tolerance = core_keys.tolerance.of(test),
          .regex = core_keys.regex.of(test),
          .loose_spaces = core_keys.loose_spaces.of(test)};
}

std::vector<const AnyKey*> with_matching_keys(std::vector<const AnyKey*> keys) {
  keys.insert(keys.end(), {&core_keys.exact_line_ends, &core_keys.scrub, &core_keys.tolerance,
                           &core_keys.regex, &core_keys.loose_spaces});
  return keys;
}

}  // namespace assay
