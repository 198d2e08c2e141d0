#include "report/table.hpp"

#include "report/visible.hpp"

namespace assay {

void draw_table(Page& page, std::span<const TableLine> rows) {
  std::vector<std::size_t> widths;
  for (const TableLine& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], width_of(printable(row[i].text)));
  }
  for (const TableLine& row : rows) {
    std::size_t gap = 0;  // put off, so that no line ends in spaces
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string text = printable(row[i].text);
      if (!text.empty()) {
        page.put(std::string(gap, ' ')).put(text, &row == rows.data() ? Ink::bold : row[i].ink);
        gap = 0;
      }
      gap += widths[i] - width_of(text) + 2;
    }
    page.line();
  }
}

}  // namespace assay
