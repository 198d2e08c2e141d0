#include "formats/cram/output_line.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <utility>
#include "model/diagnostic.hpp"
#include "model/text.hpp"

namespace assay::cram {
namespace {

constexpr std::string_view esc_mark = " (esc)";
constexpr std::string_view re_mark = " (re)";
constexpr std::string_view glob_mark = " (glob)";

bool needs_escape(char c) {
  return static_cast<unsigned char>(c) < ' ' || static_cast<unsigned char>(c) > '~';
}

bool take_mark(std::string_view& line, std::string_view mark) {
  if (!line.ends_with(mark)) return false;
  line.remove_suffix(mark.size());
  return true;
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    if (const std::size_t named = std::string_view("\\\r\t").find(c);
        named != std::string_view::npos) {
      result += {'\\', "\\rt"[named]};
    } else {
      result += needs_escape(c) ? fmt::format("\\x{:02x}", static_cast<unsigned char>(c))
                                : std::string(1, c);
    }
  }
  return result += esc_mark;
}

// Takes up to `most` digits off the text; nothing if there are fewer than `least`.
std::optional<char> take_byte(std::string_view& text, int base, std::size_t least,
                              std::size_t most) {
  unsigned value = 0;
  const char* end =
      std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base).ptr;
  if (std::cmp_less(end - text.data(), least)) return std::nullopt;
  text.remove_prefix(end - text.data());
  return static_cast<char>(value);
}

// `text` follows a backslash. The escapes are those of Python's byte strings.
std::optional<char> take_escape(std::string_view& text) {
  if (text.empty()) return std::nullopt;
  if (const std::size_t named = std::string_view(R"(\'"abfnrtv)").find(text.front());
      named != std::string_view::npos) {
    text.remove_prefix(1);
    return "\\'\"\a\b\f\n\r\t\v"[named];
  }
  std::string_view digits = text;
  const std::optional<char> byte =
      consume(digits, "x") ? take_byte(digits, 16, 2, 2) : take_byte(digits, 8, 1, 3);
  if (byte) text = digits;
  return byte;
}

std::string glob_as_regex(std::string_view glob) {
  std::string pattern;
  for (; !glob.empty(); glob.remove_prefix(1)) {
    const bool quoted = glob.size() > 1 && glob[0] == '\\' && contains("*?\\", glob[1]);
    if (quoted) glob.remove_prefix(1);
    pattern += !quoted && glob[0] == '*'   ? ".*"
               : !quoted && glob[0] == '?' ? "."
                                           : regex_quote(glob.substr(0, 1));
  }
  return pattern;
}

// PCRE2 would give these a meaning, and so pass a line that cram fails.
void require_python_syntax(std::string_view pattern) {
  static const Regex foreign(
      R"(^(?:[^\\]|\\.)*?(?:\\[ceghiklmopqyzCEFGHIJKLMNOPQRTUVXYu]|\\x\{|\(\?[a-zA-Z]+\)|\(\?<\w|\(\*))",
      Regex::Unit::byte);
  if (foreign.found_in(pattern)) throw Error("Python does not take this pattern");
}

// cram puts the indent before a pattern, and \Z after it. So with a | at its top level, only the
// first choice has the indent, and only the last must reach the line's end.
Regex compiled(const std::string& pattern) {
  Regex whole = Regex::of_python(pattern);
  return contains(pattern, '|') ? Regex::of_python(fmt::format(R"((?:{}\Z).*)", pattern)) : whole;
}

}  // namespace

std::string written_form(std::string_view bytes, bool has_line_end) {
  std::string text = fmt::format("{}{}", bytes, has_line_end ? "" : no_eol_mark);
  return std::ranges::any_of(text, needs_escape) ? escaped(text) : text;
}

std::string safe_form(const std::string& written) {
  const bool is_escaped =
      written.ends_with(esc_mark) && std::ranges::any_of(unescaped(written), needs_escape);
  const bool marked =
      written.ends_with(re_mark) || written.ends_with(glob_mark) || written.ends_with(esc_mark);
  const bool prompt = written.starts_with("$ ") || written.starts_with("> ");
  if (!prompt && !marked) return written;
  const std::string text = is_escaped ? written : escaped(written);
  return prompt
             ? fmt::format("\\x{:02x}{}", static_cast<unsigned char>(text.front()), text.substr(1))
             : text;
}

std::string unescaped(std::string_view line) {
  if (!take_mark(line, esc_mark)) return std::string(line);
  std::string text;
  while (!line.empty()) {
    const char c = line.front();
    line.remove_prefix(1);
    text += c == '\\' ? take_escape(line).value_or(c) : c;
  }
  return text;
}

ExpectedLine::ExpectedLine(std::string_view text, std::size_t indent)
    : text_(text), indent_(indent), plain_(unescaped(text)) {
  const std::string lead(indent, ' ');
  try {
    if (take_mark(text, glob_mark)) {
      pattern_ = Regex::of_python(lead + glob_as_regex(text));
    } else if (take_mark(text, re_mark)) {
      require_python_syntax(text);
      pattern_ = compiled(lead + std::string(text));
    }
  } catch (const Error& error) {
    problem_ = error.what();
  }
}

bool ExpectedLine::matches(std::string_view written) const {
  return text_ == written || plain_ == written ||
         (written.ends_with(esc_mark) && plain_ == unescaped(written)) ||
         (pattern_ && pattern_->matches_all(std::string(indent_, ' ').append(written)));
}

}  // namespace assay::cram
