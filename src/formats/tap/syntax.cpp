#include "formats/tap/syntax.hpp"

#include <algorithm>

#include "model/text.hpp"

namespace assay::tap {
namespace {

bool at_word_end(std::string_view rest) { return rest.empty() || !is_word(rest.front()); }
bool at_space_or_end(std::string_view rest) { return rest.empty() || is_space(rest.front()); }

std::string_view after_word(std::string_view text) {
  while (!at_space_or_end(text)) text.remove_prefix(1);
  return trim(text);
}

// `rest` follows a '#'.
bool read_directive(std::string_view rest, Dialect dialect, Line& line) {
  rest = trim_left(rest);
  const bool skip = consume_nocase(rest, "skip");
  if (!skip && !consume_nocase(rest, "todo")) return false;
  if (dialect != Dialect::v14 && !at_word_end(rest)) return false;
  line.directive = skip ? Directive::skip : Directive::todo;
  line.reason = dialect == Dialect::v14 ? after_word(rest) : trim(rest);
  return true;
}

// For prove, only the first unescaped '#' can open a directive. In version 14 it is the first one
// that stands apart, so that a URL's fragment or "#12" is part of the description.
void split_description(std::string_view text, Dialect dialect, Line& line) {
  line.text = trim_right(text);
  if (!contains(text, '#')) return;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '#') {
      const bool v14 = dialect == Dialect::v14;
      if (v14 && i > 0 && !is_space(text[i - 1]) && text[i - 1] != '\\') continue;
      if (read_directive(text.substr(i + 1), dialect, line)) {
        line.text = trim_right(text.substr(0, i));
        return;
      }
      if (!v14 || at_space_or_end(text.substr(i + 1))) return;
    }
  }
}

Line read_point(std::string_view rest, bool ok, Dialect dialect) {
  Line line{.ok = ok};
  if (dialect == Dialect::v14 ? !at_space_or_end(rest) : !at_word_end(rest)) return line;
  line.kind = Kind::point;
  rest = trim_left(rest);
  std::string_view after_number = rest;
  const auto number = consume_number(after_number);
  if (number && (dialect != Dialect::v14 || at_space_or_end(after_number))) {
    line.number = number;
    rest = after_number;
  }
  split_description(trim_left(rest), dialect, line);
  return line;
}

Line read_plan(std::string_view rest, Dialect dialect) {
  Line line{.kind = Kind::plan, .number = consume_number(rest)};
  if (!line.number) return {};
  if (line.number == 0U) line.directive = Directive::skip;
  rest = trim(rest);
  if (rest.empty()) return line;

  if (dialect == Dialect::v12 && consume(rest, "todo") && indent_of(rest) > 0 &&
      is_digit(trim_left(rest).front())) {
    line.directive = Directive::todo;
    line.text = rest;
    return line;
  }
  const bool comment = consume(rest, "#");
  rest = trim_left(rest);
  const bool skip = comment && consume_nocase(rest, "skip");
  switch (dialect) {
    case Dialect::v12:
      if (line.number != 0U) return {};
      if (skip) line.reason = after_word(rest);
      break;
    case Dialect::v13:
      if (!skip || !at_word_end(rest)) return {};
      line.directive = Directive::skip;
      line.reason = trim(rest);
      break;
    case Dialect::v14:
      if (!comment) return {};
      line.reason = skip ? after_word(rest) : rest;
      break;
  }
  return line;
}

bool consume_spaces(std::string_view& text) {
  const std::size_t count = indent_of(text);
  text.remove_prefix(count);
  return count > 0;
}

Line read_version(std::string_view rest) {
  if (!consume_spaces(rest) || !consume_nocase(rest, "version") || !consume_spaces(rest)) return {};
  const auto number = consume_number(rest);
  return number && trim(rest).empty() ? Line{.kind = Kind::version, .number = number} : Line{};
}

// A list such as "+strict, -other".
Line read_pragmas(std::string_view rest, Dialect dialect) {
  if (!consume_spaces(rest)) return {};
  const Line line{.kind = Kind::pragma, .text = rest};
  const auto in_key = [&](char c) { return is_word(c) || (c == '-' && dialect == Dialect::v14); };
  do {
    consume_spaces(rest);
    if (!consume(rest, "+") && !consume(rest, "-")) return {};
    if (rest.empty() || !in_key(rest.front())) return {};
    while (!rest.empty() && in_key(rest.front())) rest.remove_prefix(1);
    consume_spaces(rest);
  } while (consume(rest, ","));
  return rest.empty() ? line : Line{};
}

}  // namespace

// Inlining all that it calls takes a third off the time for a line.
[[gnu::flatten]] Line classify(std::string_view line, Dialect dialect) {
  if (consume(line, "ok")) return read_point(line, true, dialect);
  if (consume(line, "not ok")) return read_point(line, false, dialect);
  if (consume(line, "1..")) return read_plan(line, dialect);
  if (consume_nocase(line, "TAP")) return read_version(line);
  if (dialect != Dialect::v12 && consume(line, "pragma")) return read_pragmas(line, dialect);

  const bool v14 = dialect == Dialect::v14;
  const bool indented = consume_spaces(line);
  if (line.empty()) return {.kind = Kind::blank};
  if ((v14 || !indented) && consume(line, "#")) return {.kind = Kind::comment, .text = trim(line)};
  if (v14 ? consume_nocase(line, "Bail out!") : consume(line, "Bail out!")) {
    return {.kind = Kind::bail_out, .reason = trim(line)};
  }
  const bool marker = v14 ? trim_right(line) == "---" : line.starts_with("---");
  return {.kind = indented && marker && dialect != Dialect::v12 ? Kind::yaml : Kind::unknown};
}

std::string unescape(std::string_view text) {
  std::string result;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text.starts_with("\\#") || text.starts_with("\\\\")) text.remove_prefix(1);
    result += text.front();
  }
  return result;
}

}  // namespace assay::tap
