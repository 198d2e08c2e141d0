// Writes a unified diff, as `diff -u` does and `patch` reads.
#pragma once

#include "match/line_diff.hpp"
#include "model/text.hpp"

namespace assay {

struct DiffSide {
  std::string_view name;
  LineSpan lines;
};

// `first_line` is the number of the first line of both sides.
void write_unified(const DiffSide& old_side, const DiffSide& new_side, std::span<const Hunk> hunks,
                   std::uint64_t first_line, const Sink& sink);

}  // namespace assay
