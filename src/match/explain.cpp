#include "match/explain.hpp"

#include <algorithm>
#include <future>

#include "match/normaliser.hpp"
#include "match/unified.hpp"
#include "sys/file.hpp"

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

DiffRow row_of(std::string_view expected, std::string_view actual) {
  std::size_t start = 0;
  if (expected != actual) {
    const std::size_t common = std::ranges::mismatch(expected, actual).in1 - expected.begin();
    if (common > kept_line_bytes / 2) start = common - kept_line_bytes / 4;
    while (start > 0 && is_utf8_continuation(expected[start])) --start;
  }
  return {.expected = shortened(expected, start), .actual = shortened(actual, start)};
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

ByteDifference byte_difference(const Mismatch& mismatch, std::uint64_t offset) {
  constexpr std::uint64_t shown = 16;
  return {.expected_name = mismatch.expected_name,
          .offset = offset,
          .expected_size = mismatch.expected.size(),
          .actual_size = mismatch.actual.size(),
          .expected = mismatch.expected.read(offset, shown),
          .actual = mismatch.actual.read(offset, shown)};
}

// False if the disk did not take it, which is no reason to lose the rest of the report.
bool save_diff(const Mismatch& mismatch, LineSpan expected, LineSpan actual,
               std::span<const Hunk> hunks, std::uint64_t first_line) try {
  const Fd file = create_file(mismatch.diff_file);
  bool saved = true;
  write_unified({mismatch.expected_name, expected}, {mismatch.actual_name, actual}, hunks,
                first_line,
                [&](std::string_view bytes) { saved = saved && write_all(file.get(), bytes); });
  return saved;
} catch (const Error&) {
  return false;
}

}  // namespace

Difference explain(const Mismatch& mismatch, const Comparison& comparison, const TextRules& rules) {
  if (comparison.binary) return byte_difference(mismatch, comparison.first_byte);
  const LinePlace& from = comparison.context;
  const Normaliser normaliser(rules);
  // Reading and splitting large texts takes longer than diffing them, so the sides go in parallel.
  const auto policy = std::launch::deferred |
                      (mismatch.actual.size() >= mebibyte ? std::launch::async : std::launch{});
  auto reading = std::async(
      policy, [&] { return window_of(mismatch.actual, from.actual_offset, normaliser); });
  const auto expected_window = window_of(mismatch.expected, from.expected_offset, normaliser);
  const auto actual_window = reading.get();
  if (!expected_window || !actual_window) return byte_difference(mismatch, comparison.first_byte);
  const Lines& expected = *expected_window;
  const Lines& actual = *actual_window;
  TextDifference difference{.expected_name = mismatch.expected_name};
  difference.partial = from.expected_offset + expected.bytes() < mismatch.expected.size() ||
                       from.actual_offset + actual.bytes() < mismatch.actual.size();
  std::vector<Edit> edits = diff_lines(expected.all(), actual.all());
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
  if (difference.rows.size() > brief_diff_rows && !mismatch.diff_file.empty() &&
      save_diff(mismatch, expected.all(), actual.all(), hunks, from.line)) {
    difference.diff_file = mismatch.diff_file;
  }
  return difference;
}

}  // namespace assay
