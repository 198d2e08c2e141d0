#include "match/matcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "match/allowance.hpp"
#include "match/audio_compare.hpp"
#include "match/console.hpp"
#include "match/line_reader.hpp"
#include "match/normaliser.hpp"
#include "match/regex_explain.hpp"
#include "match/text_explain.hpp"
#include "sys/content_hash.hpp"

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

// A header may hold the time, so the file's own hash would not do.
std::string identity_of_sound(const Explanation& explanation) {
  const auto* audio = explanation.differences.empty()
                          ? nullptr
                          : std::get_if<AudioDifference>(&explanation.differences.front());
  if (audio == nullptr || audio->bad_samples == 0) return {};
  return content_hash(fmt::format("{} {} {} {} {:.9g} {:.9g} {:.9g} {:.6g}", audio->actual.frames,
                                  audio->bad_samples, audio->first.frame, audio->first.channel,
                                  audio->first.actual, audio->peak, audio->rms,
                                  fmt::join(audio->plot, " ")));
}

Explanation explain_in_kind(const Sides& sides, const Comparison& comparison,
                            const MatchRules& rules) {
  if (compares_as_audio(sides)) {
    Explanation explanation = explain_audio(sides, rules.tolerance);
    explanation.identity = identity_of_sound(explanation);
    return explanation;
  }
  const RegexAllowance allowance(sides.actual.size() + sides.expected.size());
  if (rules.regex) return explain_regex(sides, rules);
  if (!rules.console) return explain_text(sides, comparison, rules);
  return with_tidy_sides(sides, rules, [&](const Sides& tidy, const MatchRules& plain) {
    return explain_text(tidy, comparison, plain);
  });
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

std::string identity_of(const Content& text, const MatchRules& rules, std::string_view end_mark) {
  if (is_binary(text)) return content_hash(text);
  const RegexAllowance allowance(text.size());
  const Normaliser normaliser(rules);
  RunningHash hash;
  std::string storage;
  for (LineReader lines(text, 0);;) {
    const std::string_view line = lines.next();
    if (lines.binary()) return content_hash(text);
    if (line.empty() || (!end_mark.empty() && contains(line, end_mark))) return hash.text();
    hash.add(normaliser.apply(line, storage));
  }
}

Explanation explain(const Sides& sides, const Comparison& comparison, const MatchRules& rules) {
  Explanation explanation = explain_in_kind(sides, comparison, rules);
  if (explanation.identity.empty()) explanation.identity = identity_of(sides.actual, rules);
  return explanation;
}

}  // namespace assay
