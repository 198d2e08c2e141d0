#include "match/likeness.hpp"

#include "match/numbers.hpp"

namespace assay {
namespace {

std::size_t lines_changed(std::span<const Edit> edits) {
  std::size_t count = 0;
  for (const Edit& edit : edits) {
    count += edit.old_end - edit.old_begin + edit.new_end - edit.new_begin;
  }
  return count;
}

// A tolerance gives lines no key to be hashed by, so alike lines are found by their places: at
// either end of an edit, and opposite each other if its sides are of one length.
std::vector<Edit> without_alike(std::span<const Edit> edits, LineSpan expected, LineSpan actual,
                                const Tolerance& tolerance) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return compare_numbers(expected[i], actual[j], tolerance).matches();
  };
  std::vector<Edit> result;
  const auto add = [&](const Edit& edit) {
    if (result.empty() || result.back().old_end != edit.old_begin) result.push_back(edit);
    result.back().old_end = edit.old_end;
    result.back().new_end = edit.new_end;
  };
  for (Edit edit : edits) {
    const auto paired = [&] {
      return edit.old_begin < edit.old_end && edit.new_begin < edit.new_end;
    };
    const bool even = edit.old_end - edit.old_begin == edit.new_end - edit.new_begin;
    for (; paired(); ++edit.old_begin, ++edit.new_begin) {
      if (same(edit.old_begin, edit.new_begin)) continue;
      if (!even) break;
      add({edit.old_begin, edit.old_begin + 1, edit.new_begin, edit.new_begin + 1});
    }
    while (paired() && same(edit.old_end - 1, edit.new_end - 1)) {
      --edit.old_end;
      --edit.new_end;
    }
    if (!even) add(edit);
  }
  return result;
}

std::vector<Edit> diff_within(LineSpan expected, LineSpan actual, const Tolerance& tolerance) {
  std::vector<Edit> edits = diff_lines(expected, actual);
  if (!tolerance.given()) return edits;
  const Edit whole{0, expected.size(), 0, actual.size()};
  edits = without_alike(edits, expected, actual, tolerance);
  std::vector<Edit> by_place = without_alike({&whole, 1}, expected, actual, tolerance);
  return lines_changed(by_place) <= lines_changed(edits) ? std::move(by_place) : std::move(edits);
}

}  // namespace

std::string squeezed(std::string_view line) {
  std::string result;
  for (const char c : trim_right(line)) {
    if (!is_space(c) || !result.ends_with(' ')) result += is_space(c) ? ' ' : c;
  }
  return result;
}

bool alike(std::string_view expected, std::string_view actual, const MatchRules& rules) {
  const auto same = [&](std::string_view left, std::string_view right) {
    return left == right ||
           (rules.tolerance.given() && compare_numbers(left, right, rules.tolerance).matches());
  };
  return rules.loose_spaces ? same(squeezed(expected), squeezed(actual)) : same(expected, actual);
}

std::vector<Edit> diff_unlike(LineSpan expected, LineSpan actual, const MatchRules& rules) {
  if (!rules.loose_spaces) return diff_within(expected, actual, rules.tolerance);
  std::vector<std::string> texts;
  for (const LineSpan side : {expected, actual}) {
    for (const std::string_view line : side) texts.push_back(squeezed(line) + "\n");
  }
  const std::vector<std::string_view> keys(texts.begin(), texts.end());
  return diff_within(LineSpan(keys).first(expected.size()), LineSpan(keys).last(actual.size()),
                     rules.tolerance);
}

}  // namespace assay
