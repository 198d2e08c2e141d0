#include "match/unified.hpp"

#include <fmt/format.h>

namespace assay {
namespace {

// An empty range is named by the line before it, and a count of 1 is left out.
std::string range_text(std::uint64_t first, std::size_t count) {
  if (count == 1) return std::to_string(first);
  return fmt::format("{},{}", count == 0 ? first - 1 : first, count);
}

// `patch` takes an unquoted name to end at white space.
std::string header_name(std::string_view name) {
  if (name.find_first_of(" \t\n\"\\") == std::string_view::npos) return std::string(name);
  return fmt::format("{:?}", name);
}

}  // namespace

void write_unified(const DiffSide& old_side, const DiffSide& new_side, std::span<const Hunk> hunks,
                   std::uint64_t first_line, const Sink& sink) {
  fmt::memory_buffer text;
  const auto flush = [&] {
    sink({text.data(), text.size()});
    text.clear();
  };
  fmt::format_to(fmt::appender(text), "--- {}\n+++ {}\n", header_name(old_side.name),
                 header_name(new_side.name));
  const auto write = [&](char mark, LineSpan lines, std::size_t begin, std::size_t end) {
    for (const std::string_view line : lines.subspan(begin, end - begin)) {
      text.push_back(mark);
      text.append(line);
      if (!line.ends_with('\n')) text.append(std::string_view("\n\\ No newline at end of file\n"));
      if (text.size() >= 256 * kibibyte) flush();
    }
  };
  for (const auto& [range, edits] : hunks) {
    fmt::format_to(fmt::appender(text), "@@ -{} +{} @@\n",
                   range_text(first_line + range.old_begin, range.old_end - range.old_begin),
                   range_text(first_line + range.new_begin, range.new_end - range.new_begin));
    std::size_t done = range.old_begin;
    for (const Edit& edit : edits) {
      write(' ', old_side.lines, done, edit.old_begin);
      write('-', old_side.lines, edit.old_begin, edit.old_end);
      write('+', new_side.lines, edit.new_begin, edit.new_end);
      done = edit.old_end;
    }
    write(' ', old_side.lines, done, range.old_end);
  }
  flush();
}

}  // namespace assay
