#include "formats/cram/pairing.hpp"

#include <algorithm>
#include <list>
#include "match/likeness.hpp"

namespace assay::cram {
namespace {

using Partners = std::vector<std::optional<std::size_t>>;
using Fits = std::function<bool(std::size_t expected, std::size_t printed)>;

// In a larger stretch of changes, only lines that are opposite each other are tried.
constexpr std::size_t most_tried_pairs = 1'000'000;

// Takes the lines that fit off both ends.
void pair_ends(Edit& range, const Fits& fits, Partners& partners) {
  const auto is_open = [&] {
    return range.old_begin < range.old_end && range.new_begin < range.new_end;
  };
  while (is_open() && fits(range.old_begin, range.new_begin))
    partners[range.new_begin++] = range.old_begin++;
  while (is_open() && fits(range.old_end - 1, range.new_end - 1))
    partners[--range.new_end] = --range.old_end;
}

// As many as can be paired without crossing.
void pair_most(Edit range, const Fits& fits, Partners& partners) {
  pair_ends(range, fits, partners);
  const std::size_t rows = range.old_end - range.old_begin;
  const std::size_t columns = range.new_end - range.new_begin;
  const auto fit_at = [&](std::size_t i, std::size_t j) {
    return fits(range.old_begin + i, range.new_begin + j);
  };
  if (rows == 0 || columns == 0 || rows * columns > most_tried_pairs) {
    for (std::size_t i = 0; i < std::min(rows, columns); ++i) {
      if (fit_at(i, i)) partners[range.new_begin + i] = range.old_begin + i;
    }
    return;
  }
  std::vector most(rows + 1, std::vector<std::uint32_t>(columns + 1));  // from there on
  for (std::size_t i = rows; i-- > 0;) {
    for (std::size_t j = columns; j-- > 0;)
      most[i][j] = fit_at(i, j) ? most[i + 1][j + 1] + 1 : std::max(most[i + 1][j], most[i][j + 1]);
  }
  for (std::size_t i = 0, j = 0; i < rows && j < columns;) {
    if (fit_at(i, j)) {
      partners[range.new_begin + j++] = range.old_begin + i++;
    } else {
      ++(most[i + 1][j] >= most[i][j + 1] ? i : j);
    }
  }
}

// Lines that are equal split a large stretch into small ones.
void pair_between_equals(const Edit& range, std::span<const ExpectedLine> expected,
                         std::span<const PrintedLine> printed, const Fits& fits,
                         Partners& partners) {
  std::vector<std::string_view> left;
  std::vector<std::string_view> right;
  for (std::size_t i = range.old_begin; i < range.old_end; ++i)
    left.emplace_back(expected[i].plain());
  for (std::size_t j = range.new_begin; j < range.new_end; ++j)
    right.emplace_back(printed[j].scrubbed);
  Edit done;
  const auto pair_up_to = [&](std::size_t old_end, std::size_t new_end) {
    pair_most({range.old_begin + done.old_end, range.old_begin + old_end,
               range.new_begin + done.new_end, range.new_begin + new_end},
              fits, partners);
    done = {.old_end = old_end, .new_end = new_end};
  };
  for (const Edit& edit : diff_lines(left, right)) {
    pair_up_to(edit.old_begin, edit.new_begin);
    pair_up_to(edit.old_end, edit.new_end);
  }
  pair_up_to(left.size(), right.size());
}

// A pattern is someone's work, and so it follows its line even out of order.
void pair_moved_patterns(std::span<const ExpectedLine> expected, const Fits& fits,
                         Partners& partners) {
  std::vector<bool> paired(expected.size());
  for (const std::optional<std::size_t>& partner : partners) {
    if (partner) paired[*partner] = true;
  }
  std::list<std::size_t> patterns;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (!paired[i] && expected[i].is_pattern()) patterns.push_back(i);
  }
  std::size_t tries = 0;
  for (std::size_t j = 0; j < partners.size() && tries < 10 * most_tried_pairs; ++j) {
    if (partners[j]) continue;
    const auto found = std::ranges::find_if(patterns, [&](std::size_t i) {
      ++tries;
      return fits(i, j);
    });
    if (found == patterns.end()) continue;
    partners[j] = *found;
    patterns.erase(found);
  }
}

bool is_exit_code(std::string_view line) {
  return consume(line, "[") && consume_number(line) && line == "]";
}

}  // namespace

LinePairing::LinePairing(const MatchRules& rules)
    : rules_(rules), scrubber_({.exact_line_ends = true, .scrub = rules.scrub}) {}

std::string LinePairing::scrubbed(std::string_view bytes) const {
  std::string storage;
  return std::string(scrubber_.apply(bytes, storage));
}

PrintedLine LinePairing::printed(std::string_view bytes, bool has_line_end) const {
  return {written_form(bytes, has_line_end), written_form(scrubbed(bytes), has_line_end)};
}

bool LinePairing::matches(const ExpectedLine& expected, const PrintedLine& printed) const {
  if (expected.matches(printed.written)) return true;
  const bool lenient = !rules_.scrub.empty() || rules_.tolerance.given() || rules_.loose_spaces;
  if (!lenient || printed.is_status) return false;
  if (expected.matches(printed.scrubbed)) return true;
  const std::string& plain = expected.plain();
  if (expected.is_pattern() || is_exit_code(plain)) return false;
  const std::string seen = unescaped(printed.scrubbed);
  if (plain.ends_with(no_eol_mark) != seen.ends_with(no_eol_mark)) return false;
  std::string_view bytes = plain;
  const std::string_view mark = plain.ends_with(no_eol_mark) ? no_eol_mark : "";
  bytes.remove_suffix(mark.size());
  return alike(plain + "\n", seen + "\n", rules_) ||
         alike(scrubbed(bytes).append(mark) + "\n", seen + "\n", rules_);
}

Partners LinePairing::pair(std::span<const ExpectedLine> expected,
                           std::span<const PrintedLine> printed) const {
  const Fits fits = [&](std::size_t i, std::size_t j) { return matches(expected[i], printed[j]); };
  Partners partners(printed.size());
  Edit range{0, expected.size(), 0, printed.size()};
  pair_ends(range, fits, partners);
  if ((range.old_end - range.old_begin) * (range.new_end - range.new_begin) <= most_tried_pairs) {
    pair_most(range, fits, partners);
  } else {
    pair_between_equals(range, expected, printed, fits, partners);
  }
  pair_moved_patterns(expected, fits, partners);
  return partners;
}

}  // namespace assay::cram
