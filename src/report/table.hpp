// Rows of text in columns that are as wide as they need to be.
#pragma once

#include <span>
#include <vector>

#include "report/page.hpp"

namespace assay {

struct TableCell {
  std::string text;
  Ink ink = Ink::plain;
};
using TableLine = std::vector<TableCell>;

// The first row is the heading.
void draw_table(Page& page, std::span<const TableLine> rows);

}  // namespace assay
