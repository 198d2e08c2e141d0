// Reads a unified diff of one file, and applies it.
#pragma once

#include "model/settings.hpp"

namespace assay {

struct PatchLine {
  char mark = ' ';         // ' ', '-' or '+'
  std::string text;        // with its line end, if it has one
  std::size_t number = 0;  // in the patch
};

struct PatchHunk {
  std::uint64_t old_begin = 0;  // counted from 0
  std::size_t header_line = 0;
  std::vector<PatchLine> lines;
};

struct Patch {
  std::string file;
  std::vector<PatchHunk> hunks;  // none if the file is blank
};

// Takes what `diff -u` and `git diff` write, with any notes before it. Throws Error at the first
// line that makes no sense; `file` is the name for that message.
Patch parse_patch(std::string_view text, std::string file);

// As in `patch`, a hunk may have moved. Unlike there, all of its context must match. Throws Error
// at the line of the patch that does not. `original_name` is for that message.
std::string apply_patch(const Patch& patch, std::string_view original,
                        std::string_view original_name, const MatchRules& rules);

}  // namespace assay
