#include "report/visible.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "model/text.hpp"

namespace assay {
namespace {

constexpr std::size_t tab_width = 8;

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

Glyph escaped(std::string text) {
  const std::size_t width = text.size();
  return {std::move(text), width};
}

Glyph byte_glyph(char c, Reveal reveal, bool trailing, std::size_t column) {
  const bool marks = reveal != Reveal::controls;
  if (c == '\t' && marks) return {"→", 1};
  if (c == '\t') return escaped(std::string(tab_width - column % tab_width, ' '));
  if (c == ' ' && marks && trailing) return {"·", 1};
  if (c == '\r') return escaped("\\r");
  if (c == '\n') return escaped("\\n");
  if (c == '\\' && reveal == Reveal::all) return escaped("\\\\");
  if (c >= ' ' && c <= '~') return {std::string(1, c), 1};
  return escaped(fmt::format("\\x{:02x}", static_cast<unsigned char>(c)));
}

Glyph character_glyph(std::string_view bytes, utf8proc_int32_t code, Reveal reveal) {
  const utf8proc_category_t category = utf8proc_category(code);
  const auto width = static_cast<std::size_t>(utf8proc_charwidth(code));
  const bool acts = category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
                    category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
                    code == 0xFFFE || code == 0xFFFF;  // XML cannot hold these two
  const bool hides = width == 0 || category == UTF8PROC_CATEGORY_ZS;
  if (acts || reveal == Reveal::all || (hides && reveal == Reveal::invisibles)) {
    return escaped(fmt::format("\\u{{{:04X}}}", code));
  }
  return {std::string(bytes), width};
}

}  // namespace

std::vector<Glyph> glyphs_of(std::string_view line, Reveal reveal) {
  std::vector<Glyph> glyphs;
  const std::size_t text_end = trim_right(line).size();
  for (std::size_t offset = 0, column = 0; offset < line.size();) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&line[offset]),
                         static_cast<utf8proc_ssize_t>(line.size() - offset), &code);
    Glyph glyph = length > 1 ? character_glyph(line.substr(offset, length), code, reveal)
                             : byte_glyph(line[offset], reveal, offset >= text_end, column);
    glyph.offset = offset;
    offset += std::max<utf8proc_ssize_t>(length, 1);
    column += glyph.width;
    glyphs.push_back(std::move(glyph));
  }
  return glyphs;
}

std::string printable(std::string_view text) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string result;
  for (const Glyph& glyph : glyphs_of(text, Reveal::controls)) result += glyph.text;
  return result;
}

std::string printable_lines(std::string_view text) {
  std::string result;
  for (const std::string_view line : split_lines(text))
    result.append(printable(chomp(line))).append(line.ends_with('\n') ? "\n" : "");
  return result;
}

std::size_t width_of(std::string_view text) {
  if (is_plain_ascii(text)) return text.size();
  std::size_t width = 0;
  for (const Glyph& glyph : glyphs_of(text, Reveal::controls)) width += glyph.width;
  return width;
}

std::string cut_to_width(std::string_view text, std::size_t width) {
  if (width_of(text) <= width) return std::string(text);
  std::string result;
  std::size_t used = 1;
  for (const Glyph& glyph : glyphs_of(text, Reveal::controls)) {
    used += glyph.width;
    if (used > width) break;
    result += glyph.text;
  }
  return result + "…";
}

std::string pad_to_width(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, width_of(text)), ' ');
}

}  // namespace assay
