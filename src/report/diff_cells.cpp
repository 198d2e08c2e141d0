#include "report/diff_cells.hpp"

namespace assay {
namespace {

Cell cell_of(std::string_view line, Reveal reveal, bool note_line_end) {
  const bool has_newline = line.ends_with('\n');
  if (has_newline) line.remove_suffix(1);
  Cell cell{glyphs_of(line, reveal)};
  if (note_line_end && !has_newline) {
    for (const char c : std::string_view(" [no newline]")) cell.glyphs.push_back({{c}, 1});
  }
  return cell;
}

void mark_changes(Cell& left, Cell& right) {
  std::size_t begin = 0;
  std::size_t left_end = left.glyphs.size();
  std::size_t right_end = right.glyphs.size();
  const auto same = [&](std::size_t i, std::size_t j) {
    return left.glyphs[i].text == right.glyphs[j].text;
  };
  while (begin < std::min(left_end, right_end) && same(begin, begin)) ++begin;
  while (begin < std::min(left_end, right_end) && same(left_end - 1, right_end - 1)) {
    --left_end;
    --right_end;
  }
  left.mark_begin = right.mark_begin = begin;
  left.mark_end = left_end;
  right.mark_end = right_end;
}

// The two sides show the same, or differ in one character that may be a look-alike.
bool may_look_alike(const Cell& left, const Cell& right) {
  const auto marked = [](const Cell& cell) {
    return text_of(cell, cell.mark_begin, cell.mark_end);
  };
  if (text_of(left) == text_of(right)) return true;
  const auto foreign = [](std::string_view text) {
    return (text.front() & 0x80) != 0 && !is_white_space_mark(text);
  };
  return left.mark_end == left.mark_begin + 1 && right.mark_end == right.mark_begin + 1 &&
         (foreign(marked(left)) || foreign(marked(right)));
}

}  // namespace

std::pair<Cell, Cell> cells_of(const DiffRow& row) {
  const auto cells = [&](Reveal reveal) {
    std::pair both{cell_of(row.expected, reveal, row.changed && row.expected_line != 0),
                   cell_of(row.actual, reveal, row.changed && row.actual_line != 0)};
    if (row.expected_line != 0 && row.actual_line != 0) mark_changes(both.first, both.second);
    return both;
  };
  if (!row.changed) return cells(Reveal::controls);
  auto both = cells(Reveal::invisibles);
  const bool paired = row.expected_line != 0 && row.actual_line != 0;
  return paired && may_look_alike(both.first, both.second) ? cells(Reveal::all) : both;
}

std::string text_of(const Cell& cell, std::size_t begin, std::size_t end) {
  std::string text;
  for (std::size_t i = begin; i < std::min(end, cell.glyphs.size()); ++i)
    text += cell.glyphs[i].text;
  return text;
}

}  // namespace assay
