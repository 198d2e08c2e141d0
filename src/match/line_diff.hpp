// Finds the lines that differ between two texts.
#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace assay {

using LineSpan = std::span<const std::string_view>;

// Old lines [old_begin, old_end) became new lines [new_begin, new_end).
struct Edit {
  std::size_t old_begin = 0;
  std::size_t old_end = 0;
  std::size_t new_begin = 0;
  std::size_t new_end = 0;
};

// In order, with at least one unchanged line between two edits. The result is the shortest there
// is, unless one stretch needs thousands of edits: then time counts for more.
std::vector<Edit> diff_lines(LineSpan old_lines, LineSpan new_lines);

// Edits that lie close together, and the range that they make with their context.
struct Hunk {
  Edit range;
  std::span<const Edit> edits;
};
std::vector<Hunk> group_hunks(std::span<const Edit> edits, std::size_t old_size,
                              std::size_t context);

}  // namespace assay
