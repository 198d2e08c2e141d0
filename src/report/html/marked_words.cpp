#include "report/html/marked_words.hpp"

#include "match/line_diff.hpp"
#include "model/text.hpp"
#include "report/diff_cells.hpp"

namespace assay::html {
namespace {

// Runs of letters and digits, and every other character by itself.
std::vector<std::string> words_of(const Cell& cell) {
  std::vector<std::string> words;
  bool open = false;
  for (const Glyph& glyph : cell.glyphs) {
    const char first = glyph.text.front();
    const bool letter = is_word(first) || ((first & 0x80) != 0 && !is_white_space_mark(glyph.text));
    if (!letter || !open) words.emplace_back();
    words.back() += glyph.text;
    open = letter;
  }
  return words;
}

MarkedLine pieces_of(LineSpan words, std::span<const Edit> edits, std::size_t Edit::* begin,
                     std::size_t Edit::* end) {
  MarkedLine pieces;
  std::size_t done = 0;
  const auto add_up_to = [&](std::size_t limit) {
    pieces.emplace_back();
    for (; done < limit; ++done) pieces.back() += words[done];
  };
  for (const Edit& edit : edits) {
    add_up_to(edit.*begin);
    add_up_to(edit.*end);
  }
  add_up_to(words.size());
  return pieces;
}

}  // namespace

std::pair<MarkedLine, MarkedLine> marked_words(const DiffRow& row) {
  const auto [left, right] = cells_of(row);
  if (!row.changed || row.expected_line == 0 || row.actual_line == 0)
    return {{text_of(left)}, {text_of(right)}};
  const std::vector<std::string> old_words = words_of(left);
  const std::vector<std::string> new_words = words_of(right);
  const std::vector<std::string_view> before(old_words.begin(), old_words.end());
  const std::vector<std::string_view> after(new_words.begin(), new_words.end());

  // Changes with only a space between them read better as one.
  std::vector<Edit> edits;
  for (const Edit& edit : diff_lines(before, after)) {
    if (edits.empty() || edit.old_begin != edits.back().old_end + 1 ||
        before[edit.old_begin - 1] != " ")
      edits.push_back(edit);
    edits.back().old_end = edit.old_end;
    edits.back().new_end = edit.new_end;
  }
  return {pieces_of(before, edits, &Edit::old_begin, &Edit::old_end),
          pieces_of(after, edits, &Edit::new_begin, &Edit::new_end)};
}

}  // namespace assay::html
