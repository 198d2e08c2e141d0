#include "match/text_explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "match/likeness.hpp"
#include "match/normaliser.hpp"
#include "match/numbers.hpp"
#include "match/unified.hpp"
#include "sys/content_hash.hpp"
#include "sys/file.hpp"
#include "sys/parallel.hpp"

namespace assay {
namespace {

constexpr std::uint64_t diffed_bytes = 32 * mebibyte;
constexpr std::size_t diffed_lines = 1'000'000;
constexpr std::size_t kept_rows = 400;
constexpr std::size_t kept_line_bytes = 1000;

// The whole lines from `offset` on that fit the limits, normalised. Null if they are no text.
std::unique_ptr<Lines> window_of(const Content& content, std::uint64_t offset,
                                 const Normaliser& normaliser) {
  std::string text = content.read(offset, diffed_bytes);
  if (offset + text.size() < content.size()) text.resize(text.rfind('\n') + 1);
  if (contains(text, '\0')) return nullptr;
  auto lines = std::make_unique<Lines>(std::move(text), diffed_lines);
  lines->normalise(normaliser);
  return lines;
}

// A long line loses all but the part from `start` on, which keeps its line end.
std::string shortened(std::string_view line, std::size_t start) {
  const std::string_view body = chomp(line);
  return (start > 0 ? "…" : "") + clip(body.substr(start), kept_line_bytes) +
         std::string(line.substr(body.size()));
}

class RowBuilder {
 public:
  RowBuilder(LineSpan expected, LineSpan actual, std::uint64_t first_line)
      : expected_(expected), actual_(actual), first_line_(first_line) {}

  std::vector<DiffRow> build(std::span<const Hunk> hunks) {
    for (const auto& [range, edits] : hunks) {
      const std::size_t first_row = rows_.size();
      if (first_row >= kept_rows) break;
      Edit done{.old_end = range.old_begin, .new_end = range.new_begin};
      for (const Edit& edit : edits) {
        add({done.old_end, edit.old_begin, done.new_end, edit.new_begin}, false);
        add(edit, true);
        done = edit;
      }
      add({done.old_end, range.old_end, done.new_end, range.new_end}, false);
      rows_[first_row].starts_hunk = true;
    }
    return std::move(rows_);
  }

 private:
  void add(const Edit& range, bool changed) {
    for (std::size_t i = range.old_begin, j = range.new_begin;
         (i < range.old_end || j < range.new_end) && rows_.size() < kept_rows; ++i, ++j) {
      const bool left = i < range.old_end;
      const bool right = j < range.new_end;
      DiffRow row = row_of(left ? expected_[i] : "", right ? actual_[j] : "");
      row.expected_line = left ? first_line_ + i : 0;
      row.actual_line = right ? first_line_ + j : 0;
      row.changed = changed;
      rows_.push_back(std::move(row));
    }
  }

  LineSpan expected_;
  LineSpan actual_;
  std::uint64_t first_line_;
  std::vector<DiffRow> rows_;
};

Explanation byte_difference(const Sides& sides, std::uint64_t offset) {
  constexpr std::uint64_t shown = 16;
  ByteDifference bytes{.expected_name = sides.expected_name,
                       .offset = offset,
                       .expected_size = sides.expected.size(),
                       .actual_size = sides.actual.size(),
                       .expected = sides.expected.read(offset, shown),
                       .actual = sides.actual.read(offset, shown)};
  return {.differences = {std::move(bytes)}, .distance = UINT64_MAX - 1 - offset};
}

// False if the disk did not take it, which is no reason to lose the rest of the report.
bool save_diff(const Sides& sides, LineSpan expected, LineSpan actual, std::span<const Hunk> hunks,
               std::uint64_t first_line) try {
  const Fd file = create_file(sides.diff_file);
  bool saved = true;
  write_unified({sides.expected_name, expected}, {sides.actual_name, actual}, hunks, first_line,
                [&](std::string_view bytes) { saved = saved && write_all(file.get(), bytes); });
  return saved;
} catch (const Error&) {
  return false;
}

// A hash of the changed lines.
std::string hash_of(std::span<const Edit> edits, LineSpan expected, LineSpan actual) {
  RunningHash changes;
  for (const Edit& edit : edits) {
    changes.add_each(expected.subspan(edit.old_begin, edit.old_end - edit.old_begin));
    changes.add({"\0-", 2});
    changes.add_each(actual.subspan(edit.new_begin, edit.new_end - edit.new_begin));
    changes.add({"\0+", 2});
  }
  return changes.text();
}

std::string why_bad(const BadNumber& bad) {
  const auto either_ends_with = [&](std::string_view word) {
    return ends_with_nocase(bad.expected, word) || ends_with_nocase(bad.actual, word);
  };
  if (either_ends_with("nan")) return "NaN matches only NaN";
  if (either_ends_with("inf") || either_ends_with("infinity")) {
    return "an infinity matches only an infinity of the same sign";
  }
  if (!std::isfinite(bad.error)) return "the difference is too large to measure";
  if (bad.error <= bad.bound) return "the difference is too fine to measure against the bound";
  return fmt::format("the error is {:.6g}, the bound {:.6g}", bad.error, bad.bound);
}

// Points at the number, if that is all that is wrong with the first line that differs.
void explain_number(std::string_view expected, std::string_view actual, std::uint64_t line,
                    const MatchRules& rules, Explanation& explanation) {
  const std::string left = rules.loose_spaces ? squeezed(expected) : std::string(expected);
  const std::string right = rules.loose_spaces ? squeezed(actual) : std::string(actual);
  const NumberComparison numbers = compare_numbers(left, right, rules.tolerance);
  if (numbers.bad_numbers == 0) return;
  const BadNumber& bad = numbers.first;
  explanation.summary = fmt::format("on line {}, {} should be {}: {}", line, clip(bad.actual, 60),
                                    clip(bad.expected, 60), why_bad(bad));
  const std::size_t offset = bad.actual.data() - right.data();
  std::size_t start = offset > 60 ? offset - 40 : 0;
  while (start > 0 && is_utf8_continuation(right[start])) --start;
  const std::string lead = (start > 0 ? "…" : "") + right.substr(start, offset - start);
  explanation.differences.emplace_back(
      Diagnostic{.line = line,
                 .column = characters_in(lead) + 1,
                 .length = bad.actual.size(),
                 .source = lead + clip(chomp(right).substr(offset), 50)});
}

}  // namespace

DiffRow row_of(std::string_view expected, std::string_view actual) {
  std::size_t start = 0;
  if (expected != actual) {
    const std::size_t common = std::ranges::mismatch(expected, actual).in1 - expected.begin();
    if (common > kept_line_bytes / 2) start = common - kept_line_bytes / 4;
    while (start > 0 && is_utf8_continuation(expected[start])) --start;
  }
  return {.expected = shortened(expected, start), .actual = shortened(actual, start)};
}

Explanation explain_text(const Sides& sides, const Comparison& comparison,
                         const MatchRules& rules) {
  if (comparison.binary) return byte_difference(sides, comparison.first_byte);
  const LinePlace& from = comparison.context;
  const Normaliser normaliser(rules);
  // Reading and splitting large texts takes longer than diffing them, so the sides go in parallel.
  auto reading = aside_if_large(
      sides.actual.size(), [&] { return window_of(sides.actual, from.actual_offset, normaliser); });
  const auto expected_window = window_of(sides.expected, from.expected_offset, normaliser);
  const auto actual_window = reading.get();
  if (!expected_window || !actual_window) return byte_difference(sides, comparison.first_byte);
  const Lines& expected = *expected_window;
  const Lines& actual = *actual_window;
  TextDifference difference{.expected_name = sides.expected_name};
  difference.partial = from.expected_offset + expected.bytes() < sides.expected.size() ||
                       from.actual_offset + actual.bytes() < sides.actual.size();
  std::vector<Edit> edits = diff_unlike(expected.all(), actual.all(), rules);
  // The two windows seldom end at the same line, which is no change in the texts.
  if (difference.partial && edits.size() > 1 && edits.back().old_end == expected.all().size()) {
    edits.pop_back();
  }
  for (const Edit& edit : edits) {
    difference.removed += edit.old_end - edit.old_begin;
    difference.added += edit.new_end - edit.new_begin;
  }
  const std::vector<Hunk> hunks = group_hunks(edits, expected.all().size(), context_lines);
  difference.rows = RowBuilder(expected.all(), actual.all(), from.line).build(hunks);
  if (difference.rows.size() > brief_diff_rows && !sides.diff_file.empty() &&
      save_diff(sides, expected.all(), actual.all(), hunks, from.line)) {
    difference.diff_file = sides.diff_file;
  }
  Explanation explanation{.distance = difference.removed + difference.added};
  if (!difference.partial) {
    std::uint64_t places = 0;
    for (const Edit& edit : edits) places = chained_hash(places, from.line + edit.old_begin);
    difference.changes = hash_of(edits, expected.all(), actual.all());
    explanation.identity = content_hash(fmt::format("{} {}", difference.changes, places));
  }
  explanation.differences.emplace_back(std::move(difference));
  if (rules.tolerance.given() && !edits.empty()) {
    const Edit& first = edits.front();
    if (first.old_end - first.old_begin == first.new_end - first.new_begin) {
      explain_number(expected.all()[first.old_begin], actual.all()[first.new_begin],
                     from.line + first.new_begin, rules, explanation);
    }
  }
  return explanation;
}

}  // namespace assay
