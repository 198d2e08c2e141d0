#include "ktap/line.hpp"

#include <algorithm>
#include <array>

#include "model/text.hpp"

namespace assay::ktap {
namespace {

using LineKind = KtapLine::Kind;
using LineMark = KtapLine::Mark;

constexpr std::string_view version_words = "TAP version ";
constexpr std::size_t tab_width = 8;
constexpr std::size_t longest_stamp = 40;

bool is_whole_number(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

// Only capitals excuse a failure, as in KUnit's parser: "# skipped the checksum" is no directive.
LineMark mark_of(std::string_view remark, bool ok) {
  const auto is = [&](std::string_view word) {
    return remark.starts_with(word) && (remark == word || !is_word(remark[word.size()]));
  };
  if (remark.starts_with("SKIP") || (ok && is("skip"))) return LineMark::skip;
  if (is("XFAIL")) return LineMark::expected_failure;
  if (is("TODO")) return LineMark::todo;
  return is("TIMEOUT") || is("ERROR") ? LineMark::error : LineMark::none;
}

// A number, or at least a dash, tells a result from a message such as "ok to proceed".
void read_result(std::string_view rest, KtapLine& line) {
  line.number = consume_number(rest);
  if (line.number ? !rest.empty() && !is_space(rest.front()) : !rest.starts_with("- ")) return;
  line.kind = LineKind::result;
  for (std::size_t at = rest.find('#'); at != std::string_view::npos; at = rest.find('#', at + 1)) {
    if (!is_space(rest[at - 1])) continue;
    const std::string_view remark = trim_left(rest.substr(at + 1));
    line.mark = mark_of(remark, line.ok);
    if (line.mark == LineMark::none && remark.data() == rest.data() + at + 1) continue;  // "#3"
    line.remark = remark;
    rest = rest.substr(0, at);
    break;
  }
  line.text = trim(rest);
  consume(line.text, "- ");
}

void read_plan(std::string_view rest, KtapLine& line) {
  line.number = consume_number(rest);
  // Another message may have come before the plan's newline.
  if (!rest.empty() && (is_letter(rest.front()) || rest.front() == '[')) rest = {};
  rest = trim_left(rest);
  if (!line.number || (!rest.empty() && !consume(rest, "#"))) return;
  line.kind = LineKind::plan;
  line.remark = trim_left(rest);
  line.mark = mark_of(line.remark, true);
}

}  // namespace

KtapLine classify_line(std::string_view text) {
  KtapLine line;
  std::string_view rest = trim_right(text);
  for (; !rest.empty() && is_space(rest.front()); rest.remove_prefix(1))
    line.indent += rest.front() == '\t' ? tab_width : rest.front() == ' ' ? 1 : 0;
  if (consume(rest, "ok ")) {
    line.ok = true;
    read_result(trim_left(rest), line);
  } else if (rest == "not ok") {
    line.kind = LineKind::result;
  } else if (consume(rest, "not ok ")) {
    read_result(trim_left(rest), line);
  } else if (consume(rest, "#")) {
    line.kind = rest.starts_with(" Subtest: ") ? LineKind::subtest : LineKind::comment;
    line.text = rest;
  } else if (consume(rest, "1..")) {
    read_plan(rest, line);
  } else if (consume(rest, "Bail out!")) {
    line.kind = LineKind::bail_out;
    line.text = trim_left(rest);
  } else {
    consume(rest, "K");
    if (consume(rest, version_words) && is_whole_number(rest)) line.kind = LineKind::version;
  }
  return line;
}

std::string_view without_stamps(std::string_view line) {
  if (std::string_view rest = line;
      consume(rest, "<") && consume_number(rest) && consume(rest, ">"))
    line = rest;
  const std::size_t whole = line.size();
  while (line.starts_with('[')) {
    const std::size_t end = line.substr(0, longest_stamp).find(']');
    if (end == std::string_view::npos || !is_digit(line[end - 1])) break;
    line.remove_prefix(end + 1);
  }
  if (line.size() != whole) consume(line, " ");
  return line;
}

std::optional<std::string_view> after_inner_stamp(std::string_view line) {
  for (std::size_t at = line.find('['); at != std::string_view::npos; at = line.find('[', at + 1)) {
    const std::string_view rest = without_stamps(line.substr(at));
    if (contains(line.substr(at, line.size() - at - rest.size()), '.')) return rest;
  }
  return std::nullopt;
}

std::optional<std::string_view> text_before_version(std::string_view line) {
  const std::size_t at = line.find(version_words);
  if (at == std::string_view::npos ||
      !is_whole_number(trim_right(line.substr(at + version_words.size()))))
    return std::nullopt;
  std::string_view before = line.substr(0, at);
  if (before.ends_with('K')) before.remove_suffix(1);
  if (trim_left(before).starts_with('#') || trim_right(before).ends_with('#')) return std::nullopt;
  return before;
}

std::optional<std::string_view> without_prefix_like(std::string_view model, std::string_view line) {
  const auto skip_word = [](std::string_view& text) {
    const std::size_t length = std::ranges::find_if_not(text, is_word) - text.begin();
    text.remove_prefix(length);
    return length != 0;
  };
  for (model = trim(model); !model.empty(); model = trim_left(model)) {
    line = trim_left(line);
    if (skip_word(model)) {
      if (!skip_word(line)) return std::nullopt;
    } else if (consume(line, model.substr(0, 1))) {
      model.remove_prefix(1);
    } else {
      return std::nullopt;
    }
  }
  return line;
}

bool may_be_cut_short(std::string_view line) {
  static constexpr std::array<std::string_view, 6> starts{
      "KTAP version", version_words, "1..", "ok", "not ok", "# Subtest:"};
  line = trim(line);
  return !line.empty() && std::ranges::any_of(starts, [&](std::string_view start) {
    return start.starts_with(line);
  });
}

}  // namespace assay::ktap
