#include "match/regex_rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace assay {
namespace {

constexpr std::uint64_t most_pairings = 50'000'000;

enum class Move : std::uint8_t { keep, repeat, leave, replace, drop, insert };

// To replace a pattern is cheaper than to drop it. Else a `########` beside it would swallow the
// changed line, and the reference would check less with every change.
constexpr std::size_t drop_cost = 120;
constexpr std::size_t insert_cost = 120;

std::size_t replace_cost(const LinePattern& pattern, std::string_view line) {
  const std::size_t common = std::ranges::mismatch(line, pattern.literal).in1 - line.begin();
  return 100 - std::min<std::size_t>(common, 40);
}

// So that no end of it is taken for a byte-order mark, or for part of a CRLF, when it is read.
std::string guarded(std::string_view pattern) {
  return fmt::format("{}{}{}", pattern.starts_with(byte_order_mark) ? "(?:)" : "", pattern,
                     pattern.ends_with('\r') ? "(?:)" : "");
}

// The pattern that matches just this line.
std::string pattern_for(std::string_view line) {
  return (line.starts_with(any_lines_mark) ? "(?:)" : "") +
         replace_all(regex_quote(line), "\r", "\\r");
}

// The cheapest move from each pair of a pattern and a line to the ends of both.
std::vector<Move> cheapest_moves(std::span<const LinePattern> patterns,
                                 std::span<const std::string> lines) {
  const std::size_t width = lines.size() + 1;
  if ((patterns.size() + 1) * width > most_pairings) {
    throw Error(
        fmt::format("{} against {} of output is too much to rewrite; edit the reference by hand",
                    count_of(patterns.size(), "pattern"), count_of(lines.size(), "line")));
  }
  std::vector<Move> moves((patterns.size() + 1) * width, Move::insert);
  std::vector<std::size_t> below(width);
  for (std::size_t j = 0; j < width; ++j) below[j] = (lines.size() - j) * insert_cost;
  std::vector<std::size_t> row(width);
  for (std::size_t i = patterns.size(); i-- > 0; below.swap(row)) {
    const LinePattern& pattern = patterns[i];
    for (std::size_t j = width; j-- > 0;) {
      std::pair best = pattern.repeats ? std::pair(below[j], Move::leave)
                                       : std::pair(below[j] + drop_cost, Move::drop);
      if (j < lines.size()) {
        const bool matches = pattern.matches(lines[j]);
        best = std::min(best, {row[j + 1] + insert_cost, Move::insert});
        if (!pattern.repeats) {
          best = std::min(best, {below[j + 1] + (matches ? 0 : replace_cost(pattern, lines[j])),
                                 matches ? Move::keep : Move::replace});
        } else if (matches) {
          best = std::min(best, {row[j + 1], Move::repeat});
        }
      }
      std::tie(row[j], moves[i * width + j]) = best;
    }
  }
  return moves;
}

}  // namespace

std::vector<std::string> rewrite_patterns(const RegexLines& reference, const Content& output) {
  std::vector<std::string> lines;
  reference.for_each_line(output, [&](std::string_view line) {
    lines.emplace_back(line);
    return true;
  });
  std::span<const LinePattern> patterns = reference.patterns();
  std::span<const std::string> rest = lines;
  std::vector<std::string> result;
  while (!patterns.empty() && !rest.empty() && !patterns[0].repeats &&
         patterns[0].matches(rest[0])) {
    result.push_back(patterns[0].text);
    patterns = patterns.subspan(1);
    rest = rest.subspan(1);
  }
  const std::vector<Move> moves = cheapest_moves(patterns, rest);
  Move last = Move::keep;
  for (std::size_t i = 0, j = 0; i < patterns.size() || j < rest.size();) {
    const Move move = moves[i * (rest.size() + 1) + j];
    const bool repeats = move == Move::repeat || move == Move::leave;
    // A line that is put in the midst of a repeating pattern's lines has it on both sides.
    if (move == Move::keep || (repeats && last != Move::repeat)) result.push_back(patterns[i].text);
    if (move == Move::replace || move == Move::insert) result.push_back(pattern_for(rest[j]));
    if (move != Move::repeat && move != Move::insert) ++i;
    if (move != Move::leave && move != Move::drop) ++j;
    last = move;
  }
  std::ranges::transform(result, result.begin(), guarded);
  return result;
}

}  // namespace assay
