// The two sides of a diff's row as they are shown, so that what differs can be seen to differ.
#pragma once

#include "model/difference.hpp"
#include "report/visible.hpp"

namespace assay {

// One side of a row.
struct Cell {
  std::vector<Glyph> glyphs;
  // The glyphs that differ from the other side's.
  std::size_t mark_begin = 0;
  std::size_t mark_end = 0;
};

std::pair<Cell, Cell> cells_of(const DiffRow& row);

std::string text_of(const Cell& cell, std::size_t begin = 0, std::size_t end = SIZE_MAX);

}  // namespace assay
