// Makes any bytes safe to put on a terminal, and makes the invisible ones seen.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

// One character, or one byte that is not UTF-8, as it is shown.
struct Glyph {
  std::string text;
  std::size_t width = 0;   // in columns
  std::size_t offset = 0;  // in the original
};

enum class Reveal {
  controls,    // escapes only what could act on a terminal or mislead about order
  invisibles,  // also tabs, trailing spaces, odd spaces and characters of no width
  all,         // also backslashes and all that is not ASCII, so that no two texts look alike
};

std::vector<Glyph> glyphs_of(std::string_view line, Reveal reveal);

// What Reveal::invisibles shows for a tab, or for a space at the end.
constexpr bool is_white_space_mark(std::string_view glyph) { return glyph == "→" || glyph == "·"; }

// One line, under Reveal::controls.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);

// These take printable text.
std::size_t width_of(std::string_view text);
std::string cut_to_width(std::string_view text, std::size_t width);
std::string pad_to_width(std::string_view text, std::size_t width);

}  // namespace assay
