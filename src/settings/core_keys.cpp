#include "settings/core_keys.hpp"

#include <algorithm>

namespace assay {

const CoreKeys core_keys;

namespace {

bool is_among(std::string_view wanted, const Texts& tags) {
  return std::ranges::any_of(tags,
                             [&](const std::string& tag) { return equal_nocase(tag, wanted); });
}

}  // namespace

Texts tags_of(const Test& test) {
  Texts tags = core_keys.tags.of(test);
  if (!test.entry) return tags;
  for (const std::string& label : test.entry->labels) {
    if (std::ranges::count(tags, label) == 0) tags.push_back(label);
  }
  return tags;
}

bool has_tag(const Test& test, std::string_view tag) {
  const Texts tags = tags_of(test);
  return equal_nocase(tag, "cui") ? !is_among("gui", tags) : is_among(tag, tags);
}

bool opens_windows(const Test& test) { return is_among("gui", core_keys.tags.of(test)); }

bool is_unlisted(const Test& test) { return core_keys.listing_error.is_set(*test.settings); }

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
