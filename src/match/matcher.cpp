#include "match/matcher.hpp"

#include "match/allowance.hpp"
#include "match/audio_compare.hpp"
#include "match/console.hpp"
#include "match/regex_explain.hpp"
#include "match/text_explain.hpp"

namespace assay {
namespace {

bool compares_as_audio(const Sides& sides) {
  return sides.audio || starts_as_audio(sides.expected);
}

// Tidies both sides for `action`.
template <typename Action>
auto with_tidy_sides(const Sides& sides, MatchRules rules, Action action) {
  rules.console = false;
  const Content expected(tidy_console(sides.expected.read(0, sides.expected.size())));
  const Content actual(tidy_console(sides.actual.read(0, sides.actual.size())));
  return action({expected, actual, sides.expected_name, sides.actual_name, sides.diff_file}, rules);
}

}  // namespace

Comparison compare(const Sides& sides, const MatchRules& rules) {
  if (compares_as_audio(sides)) return {.matches = audio_matches(sides, rules.tolerance)};
  const RegexAllowance allowance(sides.actual.size());
  if (rules.regex) {
    return {.matches =
                RegexLines(sides.expected, sides.expected_name, rules).walk(sides.actual).matches};
  }
  if (rules.console) return with_tidy_sides(sides, rules, compare);
  return compare_text(sides.expected, sides.actual, rules);
}

Explanation explain(const Sides& sides, const Comparison& comparison, const MatchRules& rules) {
  if (compares_as_audio(sides)) return explain_audio(sides, rules.tolerance);
  const RegexAllowance allowance(sides.actual.size() + sides.expected.size());
  if (rules.regex) return explain_regex(sides, rules);
  if (!rules.console) return explain_text(sides, comparison, rules);
  return with_tidy_sides(sides, rules, [&](const Sides& tidy, const MatchRules& plain) {
    return explain_text(tidy, comparison, plain);
  });
}

}  // namespace assay
