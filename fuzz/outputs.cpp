#include <fmt/format.h>

#include "formats/tap/parser.hpp"
#include "match/matcher.hpp"
#include "match/patch.hpp"
#include "match/record.hpp"
#include "match/sound_layout.hpp"
#include "targets.hpp"

namespace assay::fuzz {
namespace {

tap::Totals totals_of(std::string_view stream, std::size_t piece) {
  tap::Parser parser;
  for (std::size_t at = 0; at < stream.size(); at += piece) parser.feed(stream.substr(at, piece));
  return parser.finish().totals;
}

bool judge(const Content& expected, const Content& actual, const MatchRules& rules) {
  const Sides sides{expected, actual, "expected", "actual"};
  const Comparison comparison = compare(sides, rules);
  if (!comparison.matches) explain(sides, comparison, rules);
  return comparison.matches;
}

// Returns whether the two matched.
bool judge_and_accept(std::string_view input, const MatchRules& rules) {
  const Content expected{std::string(halves(input).first)};
  const Content actual{std::string(halves(input).second)};
  const bool matches = judge(expected, actual, rules);
  std::string accepted;
  write_reference(actual, &expected, rules, appending_to(accepted));
  require(judge(Content(accepted), actual, rules), "an accepted output matches");
  return matches;
}

}  // namespace

void tap(std::string_view input) {
  const tap::Totals whole = totals_of(input, input.size());
  const tap::Totals pieces = totals_of(input, 1 + input.size() % 7);
  require(whole.checks == pieces.checks && whole.problem_count == pieces.problem_count,
          "it is all one how a stream arrives");
}

void text(std::string_view input) {
  const auto [expected, actual] = halves(input);
  require(judge_and_accept(input, {.exact_line_ends = true}) == (expected == actual) ||
              expected.starts_with(byte_order_mark),
          "only the same bytes match exactly");
  const std::size_t choice = input.size();
  MatchRules rules{.loose_spaces = (choice & 1U) != 0, .console = (choice & 2U) != 0};
  if ((choice & 4U) != 0) rules.tolerance.rel = 0.01;
  if ((choice & 8U) != 0) rules.scrub = {{"0x[0-9a-f]+", "ADDR"}};
  judge_and_accept(input, rules);
}

void patch(std::string_view input) {
  const auto [first, second] = halves(input);
  const MatchRules rules{.exact_line_ends = input.size() % 2 == 0};
  const Content reference{std::string(first)};
  const Content output{std::string(second)};
  if (!contains(input, '\0') && !judge(reference, output, rules)) {
    std::string written;
    write_patch(reference, "old", output, rules, appending_to(written));
    try {
      const Content patched(apply_patch(parse_patch(written, "patch"), first, "old", rules));
      require(judge(patched, output, rules), "a written patch leads to the output");
    } catch (const Error& error) {
      require(false, fmt::format("a written patch applies: {}", error.what()));
    }
  }
  apply_patch(parse_patch(second, "patch"), first, "old", rules);
}

void regex(std::string_view input) {
  judge_and_accept(input, {.regex = true, .console = input.size() % 2 == 0});
}

void sound(std::string_view input) {
  const SoundLayout layout = layout_of_sound(Content(std::string(input)));
  if (!layout.flaw.empty()) return;
  require(layout.begin <= layout.end && layout.end <= input.size() &&
              layout.samples_end.value_or(0) <= layout.end,
          "the sound lies within the file");
}

}  // namespace assay::fuzz
