#include "report/diff_view.hpp"

#include <algorithm>
#include <utility>

#include "model/text.hpp"
#include "report/diff_cells.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t narrowest_side_by_side = 80;
constexpr std::size_t most_wraps = 3;

// The glyphs of a cell that go on one line of the screen.
struct Slice {
  std::size_t begin = 0;
  std::size_t end = 0;
  bool cut_before = false;
  bool cut_after = false;
};

// If the line is too long for `most` slices, they show the part where the change starts.
std::vector<Slice> wrap(const Cell& cell, std::size_t width, std::size_t most) {
  std::size_t next = cell.mark_begin;
  for (std::size_t used = 0; next > 0 && used < width * (most - 1) / 2;) {
    used += cell.glyphs[--next].width;
  }
  if (most == 1) next = 0;
  std::vector<Slice> slices;
  do {
    Slice slice{.begin = next, .cut_before = slices.empty() && next > 0};
    // One column is kept for each "…".
    std::size_t used = slice.cut_before ? 2 : 1;
    while (next < cell.glyphs.size() &&
           (used + cell.glyphs[next].width <= width || next == slice.begin)) {
      used += cell.glyphs[next++].width;
    }
    slice.end = next;
    slices.push_back(slice);
  } while (next < cell.glyphs.size() && slices.size() < most);
  slices.back().cut_after = next < cell.glyphs.size();
  return slices;
}

// Returns the columns that it took.
std::size_t put_slice(Page& page, const Cell& cell, const Slice& slice, Ink ink) {
  const std::size_t mark_begin = std::clamp(cell.mark_begin, slice.begin, slice.end);
  const std::size_t mark_end = std::clamp(cell.mark_end, mark_begin, slice.end);
  page.put(slice.cut_before ? "…" : "", Ink::dim)
      .put(text_of(cell, slice.begin, mark_begin), ink)
      .put(text_of(cell, mark_begin, mark_end), ink == Ink::red ? Ink::red_mark : Ink::green_mark)
      .put(text_of(cell, mark_end, slice.end), ink)
      .put(slice.cut_after ? "…" : "", Ink::dim);
  return width_of(text_of(cell, slice.begin, slice.end)) + (slice.cut_before ? 1 : 0) +
         (slice.cut_after ? 1 : 0);
}

class DiffView {
 public:
  DiffView(Page& page, const TextDifference& difference, std::span<const DiffRow> rows)
      : page_(page), difference_(difference), rows_(rows) {
    for (const DiffRow& row : rows) {
      gutter_ = std::max(gutter_, fmt::formatted_size("{}", row.expected_line) + 2);
    }
  }

  void side_by_side() {
    const std::string title = printable(fmt::format("expected ({})", difference_.expected_name));
    std::vector<std::pair<Cell, Cell>> cells;
    // Each side needs two columns more than its widest line: one to spare, and one for a "…".
    std::size_t left_needs = width_of(title) + 2;
    std::size_t right_needs = 8;
    for (const DiffRow& row : rows_) {
      const auto& [left, right] = cells.emplace_back(cells_of(row));
      left_needs = std::max(left_needs, width_of(text_of(left)) + 2);
      right_needs = std::max(right_needs, width_of(text_of(right)) + 2);
    }
    const std::size_t room = page_.screen().width - gutter_ - 5;
    const std::size_t left_width = std::min(left_needs, room - std::min(right_needs, room / 2));
    put_number(0);
    page_.line(pad_to_width(cut_to_width(title, left_width), left_width) + " | actual", Ink::bold);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      if (i > 0 && rows_[i].starts_hunk) gap();
      paired_row(rows_[i], cells[i].first, cells[i].second, left_width, room - left_width);
    }
  }

  void unified() {
    put_number(0);
    page_.line(fmt::format("--- expected ({})", difference_.expected_name), Ink::red);
    put_number(0);
    page_.line("+++ actual", Ink::green);
    for (std::size_t i = 0, end = 1; i < rows_.size(); i = end++) {
      if (i > 0 && rows_[i].starts_hunk) gap();
      if (!rows_[i].changed) {
        lone_cell(rows_[i].expected_line, " ", cells_of(rows_[i]).first, Ink::dim);
        continue;
      }
      while (end < rows_.size() && rows_[end].changed) ++end;
      for (const DiffRow& row : rows_.subspan(i, end - i)) {
        if (row.expected_line != 0)
          lone_cell(row.expected_line, "-", cells_of(row).first, Ink::red);
      }
      for (const DiffRow& row : rows_.subspan(i, end - i)) {
        if (row.actual_line != 0) lone_cell(0, "+", cells_of(row).second, Ink::green);
      }
    }
  }

 private:
  void put_number(std::uint64_t number) {
    page_.put(fmt::format("{:>{}}  ", number == 0 ? "" : std::to_string(number), gutter_),
              Ink::dim);
  }

  void gap() { page_.line(fmt::format("{:>{}}", "⋮", gutter_), Ink::dim); }

  // The marks between the sides are those of `diff -y`.
  void paired_row(const DiffRow& row, const Cell& left, const Cell& right, std::size_t left_width,
                  std::size_t right_width) {
    const std::size_t most = row.changed ? most_wraps : 1;
    const std::vector<Slice> lefts = wrap(left, left_width, most);
    const std::vector<Slice> rights = wrap(right, right_width, most);
    const char* mark = row.actual_line == 0 ? "<" : row.expected_line == 0 ? ">" : "|";
    for (std::size_t i = 0; i < std::max(lefts.size(), rights.size()); ++i) {
      put_number(i == 0 ? row.expected_line : 0);
      const std::size_t used =
          i < lefts.size() ? put_slice(page_, left, lefts[i], row.changed ? Ink::red : Ink::dim)
                           : 0;
      const bool has_right = i < rights.size() && !right.glyphs.empty();
      if (has_right || row.changed) {
        page_.put(std::string(left_width + 1 - std::min(used, left_width), ' '));
        page_.put(row.changed ? mark : " ", Ink::bold);
      }
      if (has_right)
        put_slice(page_.put(" "), right, rights[i], row.changed ? Ink::green : Ink::dim);
      page_.line();
    }
  }

  void lone_cell(std::uint64_t number, std::string_view mark, const Cell& cell, Ink ink) {
    const std::size_t width =
        page_.screen().width - std::min(gutter_ + 3, page_.screen().width / 2);
    for (const Slice& slice : wrap(cell, width, ink == Ink::dim ? 1 : most_wraps)) {
      put_number(std::exchange(number, 0));
      put_slice(page_.put(std::exchange(mark, " "), ink), cell, slice, ink);
      page_.line();
    }
  }

  Page& page_;
  const TextDifference& difference_;
  std::span<const DiffRow> rows_;
  std::size_t gutter_ = 4;
};

}  // namespace

void draw_diff(Page& page, const TextDifference& difference, std::size_t most_rows) {
  const std::span<const DiffRow> rows(difference.rows.data(),
                                      std::min(most_rows, difference.rows.size()));
  DiffView view(page, difference, rows);
  if (page.screen().width >= narrowest_side_by_side) {
    view.side_by_side();
  } else {
    view.unified();
  }
  if (difference.rows.size() <= brief_diff_rows && !difference.partial) return;
  std::string rest =
      fmt::format("      … {}{} removed and {} added",
                  difference.partial ? "too long to diff to the end; so far " : "in all ",
                  count_of(difference.removed, "line"), difference.added);
  if (!difference.diff_file.empty()) rest += "; diff: " + shown_path(difference.diff_file);
  page.line(rest, Ink::dim);
}

}  // namespace assay
