// Small pure operations on text that every layer needs.
#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

// Takes a stream of bytes, a piece at a time.
using Sink = std::function<void(std::string_view)>;

inline Sink appending_to(std::string& text) {
  return [&text](std::string_view bytes) { text += bytes; };
}

using Warn = std::function<void(std::string_view message)>;

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
inline constexpr std::uint64_t kibibyte = 1024;
inline constexpr std::uint64_t mebibyte = 1024 * kibibyte;
inline constexpr std::uint64_t gibibyte = 1024 * mebibyte;

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_utf8_continuation(char c) { return (c & 0xC0) == 0x80; }

constexpr bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
constexpr bool contains(std::string_view text, char c) {
  return text.find(c) != std::string_view::npos;
}

constexpr std::string_view trim_left(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  return text;
}
constexpr std::string_view trim_right(std::string_view text) {
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}
constexpr std::string_view trim(std::string_view text) { return trim_right(trim_left(text)); }

// The last line that is not blank.
constexpr std::string_view last_line(std::string_view text) {
  text = trim(text);
  return text.substr(text.rfind('\n') + 1);
}

// The number of white-space characters that start the line.
constexpr std::size_t indent_of(std::string_view line) {
  return line.size() - trim_left(line).size();
}

// Removes `prefix` from `text` if it is there.
constexpr bool consume(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}
bool consume_nocase(std::string_view& text, std::string_view prefix);

// Removes leading digits and gives their value, which stops at the largest one.
inline std::optional<std::uint64_t> consume_number(std::string_view& text) {
  std::uint64_t value = UINT64_MAX;  // from_chars leaves it alone on overflow
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc::invalid_argument) return std::nullopt;
  text.remove_prefix(end - text.data());
  return value;
}

// A line without its LF or CRLF.
constexpr std::string_view chomp(std::string_view line) {
  if (line.ends_with('\n')) line.remove_suffix(line.ends_with("\r\n") ? 2 : 1);
  return line;
}

constexpr std::string_view without_bom(std::string_view text) {
  consume(text, byte_order_mark);
  return text;
}

std::string lower(std::string_view text);
bool equal_nocase(std::string_view a, std::string_view b);
bool ends_with_nocase(std::string_view text, std::string_view suffix);

// Each line keeps its line end. The last may have none.
std::vector<std::string_view> split_lines(std::string_view text, std::size_t most = SIZE_MAX);

// The non-empty runs between any of `separators`.
std::vector<std::string_view> split_words(std::string_view text,
                                          std::string_view separators = " \t\r\n\v\f");

// Shortens text to about `limit` bytes, between characters, and marks the cut.
std::string clip(std::string_view text, std::size_t limit);

// How many characters the UTF-8 text has.
std::size_t characters_in(std::string_view text);

std::string replace_all(std::string_view text, std::string_view part, std::string_view with);

// FNV-1a. Its values are stored and typed, so it must never change.
std::uint32_t stable_hash(std::string_view text);
// For a series of hashes. It is never 0, and must never change either.
constexpr std::uint64_t chained_hash(std::uint64_t so_far, std::uint64_t next) {
  return (std::rotl(so_far ^ next, 27) * 0x9E3779B97F4A7C15) | 1U;
}

// "1 check", "2 checks".
std::string count_of(std::uint64_t count, std::string_view noun);

// "512 bytes", "4 GiB".
std::string size_text(std::uint64_t bytes);

// One word for sh, quoted only if it needs to be.
std::string shell_quote(std::string_view word);

struct Nearest {
  std::string_view word;
  std::size_t distance = SIZE_MAX;
};
// The candidate that takes the fewest edits to reach from `word`.
Nearest nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace assay
