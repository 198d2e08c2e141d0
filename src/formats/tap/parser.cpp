#include "formats/tap/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "formats/tap/yaml_block.hpp"
#include "ktap/line.hpp"

namespace assay::tap {
namespace {

constexpr std::size_t subtest_indent = 4;
constexpr std::size_t block_indent = 2;
constexpr std::size_t largest_block = 8 * mebibyte;
constexpr std::size_t kept_todos = 10;
constexpr std::size_t skimmed_bytes = 2 * kibibyte;
constexpr std::string_view unclosed_block = R"(a YAML block is not closed by "...")";

}  // namespace

void Parser::feed(std::string_view bytes) {
  stream_.empty = stream_.empty && bytes.empty();
  const char* plain_end = bytes.data();  // no directive or CR comes before this
  while (!bytes.empty()) {
    const std::size_t end = bytes.find('\n');
    const std::string_view piece =
        bytes.substr(0, std::min(end, longest_tap_line - partial_.size()));
    if (piece.size() != std::min(end, bytes.size()))
      drop(bytes.substr(0, end).substr(piece.size()));
    if (end == std::string_view::npos) {
      partial_ += piece;
      return;
    }
    take_physical_line(partial_.empty() ? piece : partial_ += piece);
    partial_.clear();
    bytes.remove_prefix(end + 1);
    if (!after_pass_ || observer_) continue;
    if (plain_end <= bytes.data()) {
      const std::string_view near = bytes.substr(0, skimmed_bytes);
      plain_end = near.data() + std::min({near.find('#'), near.find('\r'), near.size()});
    }
    bytes.remove_prefix(skim_passes({bytes.data(), plain_end}));
  }
}

// Most of a long stream is "ok N - text", in order. After a passing check, such lines need only be
// counted. Returns their length.
[[gnu::flatten]] std::size_t Parser::skim_passes(std::string_view plain) {
  Document& top = subtests_.at(0);
  const std::uint64_t first = top.totals().checks.total + 1;
  std::uint64_t count = 0;
  std::size_t length = 0;
  for (const std::uint64_t room = top.room_for_passes(); count < room; ++count) {
    std::string_view rest = plain.substr(length);
    if (!consume(rest, "ok ") || consume_number(rest) != first + count) break;
    const std::size_t end = rest.find('\n');
    if (end == std::string_view::npos) break;
    length = plain.size() - rest.size() + end + 1;
  }
  top.add_passes(count);
  line_number_ += count;
  return length;
}

void Parser::drop(std::string_view bytes) {
  if (dropped_ == Dropped::up_to_cr || contains(bytes.substr(0, bytes.size() - 1), '\r'))
    dropped_ = Dropped::lines;
  if (dropped_ != Dropped::lines)
    dropped_ = bytes.ends_with('\r') ? Dropped::up_to_cr : Dropped::text;
}

// The end of a comment, of a passing check or of mere output cannot turn a pass into a failure.
void Parser::check_cut_line(std::string_view raw) {
  const bool hides_lines =
      std::exchange(dropped_, Dropped::nothing) == Dropped::lines && dialect_ == Dialect::v14;
  if (dialect_ == Dialect::v14) raw = raw.substr(raw.rfind('\r') + 1);
  const Line line = classify(trim_left(raw), dialect_);
  const bool harmless = line.kind == Kind::comment || (line.kind == Kind::point && line.ok) ||
                        (line.kind == Kind::unknown && trim(raw).size() > kibibyte);
  if (hides_lines || !harmless)
    fail(fmt::format("a line is over the limit of {}", size_text(longest_tap_line)));
}

void Parser::take_physical_line(std::string_view raw) {
  if (++line_number_ == 1) raw = without_bom(raw);
  if (dropped_ != Dropped::nothing) check_cut_line(raw);
  if (raw.ends_with('\r')) raw.remove_suffix(1);
  if (dialect_ == Dialect::v14) {
    // Here a CR alone ends a line too.
    for (std::size_t end = raw.find('\r'); end != std::string_view::npos; end = raw.find('\r')) {
      take_line(raw.substr(0, end));
      raw.remove_prefix(end + 1);
    }
    take_line(raw);
  } else if (!lone_not_.empty()) {
    take_line(std::exchange(lone_not_, {}).append(raw));
  } else if (!raw.starts_with('o') && trim(raw) == "not") {
    after_pass_ = false;
    lone_not_ = raw;  // prove joins it to the next line, for systems that break "not " and "ok"
  } else {
    take_line(raw);
  }
}

void Parser::take_line(std::string_view raw) {
  after_pass_ = false;
  if (block_ && continues_block(raw)) {
    if (observer_) observer_(raw, {.kind = Kind::yaml}, {});
    return;
  }
  const Line line = classify(raw, dialect_);
  Point point;
  // To prove, an empty line is not TAP, unless nothing follows it.
  if (blank_lines_ != 0 && line.kind != Kind::blank) {
    for (; blank_lines_ != 0; --blank_lines_) subtests_.at(0).add_non_tap("");
  }
  switch (line.kind) {
    case Kind::point: point = take_point(line, raw); break;
    case Kind::plan:
      subtests_.add_plan(0, line, dialect_);
      last_point_depth_.reset();
      break;
    case Kind::version: take_version(line, raw); break;
    case Kind::comment: take_comment(raw); break;
    case Kind::pragma: subtests_.at(0).add_pragmas(line, dialect_); break;
    case Kind::bail_out:
      if (!stream_.bail_out) stream_.bail_out = clip(line.reason, 1000);
      break;
    case Kind::blank:
      if (dialect_ != Dialect::v14) ++blank_lines_;
      subtests_.add_output(raw);
      break;
    case Kind::yaml:
      if (opens_block(raw)) break;
      [[fallthrough]];
    case Kind::unknown: take_other(raw); break;
  }
  if (observer_) observer_(raw, line, point);
}

void Parser::take_other(std::string_view raw) {
  const bool nested = take_nested(raw);
  if (dialect_ != Dialect::v14) {
    subtests_.at(0).add_non_tap(raw);
  } else if (!nested) {
    subtests_.at(std::min(indent_of(raw) / subtest_indent, subtests_.depth())).add_non_tap(raw);
  }
  if (nested) return;
  subtests_.add_output(raw);
  if (const auto before = contains(raw, "KTAP") ? ktap::text_before_version(raw) : std::nullopt)
    ktap_sign_ = std::max(ktap_sign_, trim(*before).empty() ? KtapSign::own : KtapSign::in_log);
}

Point Parser::take_point(const Line& line, std::string_view raw) {
  const std::uint64_t passing_before = subtests_.top().totals().checks.todo_passed;
  const Point point = subtests_.add_point(0, line, raw, dialect_);
  last_point_depth_ = 0;
  after_pass_ = point.passed;
  if (subtests_.top().totals().checks.todo_passed != passing_before &&
      stream_.passing_todos.size() < kept_todos) {
    stream_.passing_todos.push_back(clip(unescape(raw), 200));
  }
  return point;
}

void Parser::take_version(const Line& line, std::string_view raw) {
  Document& top = subtests_.at(0);
  const std::uint64_t version = line.number.value_or(0);
  if (dialect_ == Dialect::v14) {
    top.add_non_tap(raw);
  } else if (std::exchange(has_version_, true) || top.started()) {
    top.add_problem({Problem::Kind::late_version});
  } else if (version < 13) {
    top.add_problem({Problem::Kind::old_version, version});
  } else {
    dialect_ = version == 14 ? Dialect::v14 : Dialect::v13;
    if (version > 14) top.add_problem({Problem::Kind::new_version, version});
  }
}

void Parser::take_comment(std::string_view raw) {
  std::string_view rest = trim(raw);
  if (rest == "# Subtest" || consume(rest, "# Subtest:")) {
    subtests_.announce(indent_of(raw) / subtest_indent, rest == "# Subtest" ? "" : trim(rest));
  } else {
    subtests_.add_comment(raw);
  }
}

// A line of a subtest. False if it is not one.
bool Parser::take_nested(std::string_view raw) {
  const std::size_t indent = raw.find_first_not_of(' ');
  if (indent == 0 || indent % subtest_indent != 0) {
    last_point_depth_.reset();
    return false;
  }
  const Line line = classify(raw.substr(indent), dialect_);
  if (line.kind == Kind::comment) {
    take_comment(raw);
    return true;
  }
  last_point_depth_.reset();
  const std::size_t depth = indent / subtest_indent;
  if (line.kind != Kind::point && line.kind != Kind::plan && line.kind != Kind::pragma) {
    return line.kind == Kind::version;
  }
  if (depth > deepest_subtest) {
    if (dialect_ == Dialect::v14) {
      fail(fmt::format("subtests are nested past the limit of {}", deepest_subtest));
    }
  } else if (line.kind == Kind::point) {
    subtests_.add_point(depth, line, raw, dialect_);
    last_point_depth_ = depth;
  } else if (line.kind == Kind::plan) {
    subtests_.add_plan(depth, line, dialect_);
  } else {
    subtests_.at(depth).add_pragmas(line, dialect_);
  }
  return true;
}

// In version 13 a block may open anywhere; in 14, only just after a point and two spaces deeper.
bool Parser::opens_block(std::string_view raw) {
  const std::size_t indent = indent_of(raw);
  if (dialect_ == Dialect::v14 &&
      (!last_point_depth_ || indent != *last_point_depth_ * subtest_indent + block_indent)) {
    return false;
  }
  block_ = Block{indent, fmt::format("{}\n", raw.substr(indent))};
  last_point_depth_.reset();
  return true;
}

// False if the line is no part of the open block, which then ends.
bool Parser::continues_block(std::string_view raw) {
  const bool checked = dialect_ == Dialect::v13;
  if (indent_of(raw) < block_->indent && !trim(raw).empty()) {
    if (checked) fail(std::string(unclosed_block));
    if (!checked) subtests_.at(0).add_non_tap("---");
    block_.reset();
    return false;
  }
  const std::string_view text = raw.substr(std::min(block_->indent, raw.size()));
  if (trim_right(text) != "...") {
    subtests_.add_detail(text);
    if (checked && block_->text.size() <= largest_block) block_->text.append(text).push_back('\n');
    return true;
  }
  if (block_->text.size() > largest_block) {
    fail(fmt::format("a YAML block is over the limit of {}", size_text(largest_block)));
  } else if (checked && !is_readable_block(block_->text)) {
    fail("the block that ends here is not YAML");
  }
  block_.reset();
  return true;
}

bool Parser::short_of_plan() const {
  const Totals& totals = subtests_.top().totals();
  return !stream_.bail_out && (!totals.planned || totals.checks.total < *totals.planned);
}

Stream Parser::finish() {
  if (!partial_.empty()) take_physical_line(partial_);
  if (!lone_not_.empty()) take_line(lone_not_);
  if (block_ && dialect_ == Dialect::v13) fail(std::string(unclosed_block));
  stream_.failures = subtests_.finish(dialect_);
  stream_.totals = subtests_.top().totals();
  return std::move(stream_);
}

}  // namespace assay::tap
