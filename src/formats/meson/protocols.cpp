#include "formats/meson/protocols.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.hpp"

namespace assay::meson {
namespace {

constexpr std::size_t most_shown_checks = 50;
constexpr std::size_t longest_line = 64 * kibibyte;

// The releases from which a rule holds.
constexpr Release ignores_other_lines = 63;
constexpr Release takes_any_order = 107;
constexpr Release keeps_failures = 112;

enum class TapDirective { none, skip, todo };

// `text` is left at the reason.
TapDirective take_directive(std::string_view& text) {
  text = trim_left(text);
  if (!consume(text, "#")) return TapDirective::none;
  text = trim_left(text);
  if (consume_nocase(text, "skip")) {
    text = trim(text.substr(std::min(text.find_first_of(" \t"), text.size())));
    return TapDirective::skip;
  }
  const auto goes_on = [](char c) { return is_word(c) || (c & 0x80) != 0; };
  return consume_nocase(text, "todo") && (text.empty() || !goes_on(text.front()))
             ? TapDirective::todo
             : TapDirective::none;
}

}  // namespace

Verdict hard_error(Cause cause, std::string message) {
  Verdict verdict = failure(cause, std::move(message));
  verdict.broke_down = true;
  return verdict;
}

void OutputJudge::add(std::string_view bytes) {
  for (const std::string_view piece : split_lines(bytes)) {
    partial_line_ += piece.substr(0, longest_line - partial_line_.size());
    if (piece.ends_with('\n')) read_line(std::exchange(partial_line_, {}));
  }
}

void OutputJudge::read_line(std::string_view line) {
  if (protocol_ == TestProtocol::rust) return read_rust(chomp(line));
  read_tap(line);
}

void OutputJudge::note_failed_check(std::string_view line, Cause cause) {
  ++(cause == Cause::check ? checks_.failed : checks_.todo_passed);
  if (failed_.checks.size() < most_shown_checks) {
    failed_.checks.push_back({.line = clip(line, 500)});
  } else {
    failed_.omit(line);
  }
  // In TAP the latest trouble decides. Among Rust's results an error does.
  if (protocol_ == TestProtocol::tap || !trouble_) trouble_ = failure(Cause::check, {});
}

void OutputJudge::note_error(std::string message) {
  trouble_ = hard_error(Cause::protocol, std::move(message));
}

void OutputJudge::read_rust(std::string_view line) {
  constexpr std::string_view dots = " ... ";
  const std::size_t at = line.rfind(dots);
  if (!line.starts_with("test ") || line.starts_with("test result") || at == std::string_view::npos)
    return;
  const std::string_view result = line.substr(at + dots.size());
  ++checks_.total;
  if (result == "FAILED") {
    note_failed_check(line);
  } else if (release_ < keeps_failures ? result == "ignored" : result.starts_with("ignored")) {
    ++checks_.skipped;
  } else if (result != "ok") {
    note_error("an unknown result: " + clip(line, 200));
  }
}

bool OutputJudge::is_yaml(std::string_view line) {
  const std::string_view indent = line.substr(0, indent_of(line));
  const auto starts_with = [&](std::string_view mark) {
    return !indent.empty() && trim_left(line).starts_with(mark);
  };
  const Place place = std::exchange(place_, Place::main);
  if (place == Place::after_test && version_ >= 13 && starts_with("---")) {
    yaml_indent_ = indent;
  } else if (place != Place::in_yaml) {
    return false;
  } else if (starts_with("...")) {
    return true;
  } else if (!line.starts_with(yaml_indent_)) {
    note_error("a YAML block of its TAP does not end");
    return false;
  }
  place_ = Place::in_yaml;
  return true;
}

void OutputJudge::read_tap(std::string_view line) {
  ++lines_;
  if (is_yaml(release_ < keeps_failures ? trim_right(line) : line)) return;
  line = trim_right(line);
  if (line.empty() || line.starts_with('#')) return;
  std::string_view rest = line;
  const auto number_after = [&](std::string_view start) {
    rest = line;
    return consume(rest, start) ? consume_number(rest) : std::nullopt;
  };
  if (const bool ok = consume(rest, "ok"); ok || consume(rest, "not ok")) {
    read_check(line, ok, trim_left(rest));
  } else if (const auto count = number_after("1..")) {
    read_plan(*count, rest);
  } else if (line.starts_with("Bail out!")) {
    bailed_out_ = true;
    note_error(clip(line, 200));
  } else if (const auto version = number_after("TAP version ")) {
    if (lines_ == 1) version_ = *version;
    if (lines_ != 1 || version_ < 13)
      note_error("a TAP version must be 13 or more, and on the first line");
  } else if (release_ < ignores_other_lines) {
    note_error("a line is no TAP: " + clip(line, 200));
  }
}

void OutputJudge::read_check(std::string_view line, bool ok, std::string_view rest) {
  if (std::exchange(plan_is_last_, false)) note_error("a check follows the closing plan");
  ++checks_.total;
  last_number_ =
      consume_number(rest).value_or(release_ < takes_any_order ? checks_.total : last_number_ + 1);
  highest_number_ = std::max(highest_number_, last_number_);
  if (release_ < takes_any_order ? last_number_ != checks_.total : plan_ && last_number_ > *plan_)
    note_error(fmt::format("check {} has the number {}", checks_.total, last_number_));
  rest.remove_prefix(std::min(rest.find('#'), rest.size()));
  const TapDirective directive = take_directive(rest);
  if (directive == TapDirective::todo && !ok) {
    ++checks_.todo;
  } else if (directive == TapDirective::todo || !ok) {
    note_failed_check(line, ok ? Cause::known_bug_fixed : Cause::check);
  } else if (directive == TapDirective::skip) {
    ++checks_.skipped;
    skip_reason_ = rest;
  }
  place_ = Place::after_test;
}

void OutputJudge::read_plan(std::uint64_t count, std::string_view rest) {
  if (plan_) return note_error("it has more than one plan");
  plan_ = count;
  plan_is_last_ = checks_.total != 0;
  const TapDirective directive = take_directive(rest);
  if (directive == TapDirective::skip) skip_reason_ = rest;
  if (directive == TapDirective::todo || (directive == TapDirective::skip && count != 0))
    note_error("its plan has a directive that does not fit");
}

void OutputJudge::end_tap() {
  if (place_ == Place::in_yaml) note_error("a YAML block of its TAP does not end");
  if (bailed_out_) return;
  if (plan_ && *plan_ != checks_.total) {
    note_error(fmt::format("it planned {}, but ran {}", count_of(*plan_, "check"), checks_.total));
  } else if (release_ >= takes_any_order && highest_number_ != checks_.total) {
    note_error(fmt::format("it ran {}, but their numbers go up to {}",
                           count_of(checks_.total, "check"), highest_number_));
  }
}

Verdict OutputJudge::finish(int exit_code) {
  if (!partial_line_.empty()) read_line(std::exchange(partial_line_, {}));
  const bool is_tap = protocol_ == TestProtocol::tap;
  if (is_tap) end_tap();
  Verdict verdict = trouble_.value_or(verdict_of(Status::pass));
  Outcome& outcome = verdict.outcome;
  if (outcome.cause == Cause::check) {
    if (checks_.failed == 0) outcome.cause = Cause::known_bug_fixed;
    outcome.message = checks_.failed != 0 ? fmt::format("{} of {} failed", checks_.failed,
                                                        count_of(checks_.total, "check"))
                                          : count_of(checks_.todo_passed, "TODO check") + " passed";
  }
  if (checks_.skipped == checks_.total && (!trouble_ || release_ < takes_any_order)) {
    verdict = verdict_of(Status::skip,
                         skip_reason_.empty() ? "it ran no check" : clip(skip_reason_, 200));
    if (trouble_)
      verdict.notes.push_back("this Meson takes it for a skip, although " +
                              trouble_->outcome.message);
  }
  const std::string exit_text = fmt::format("exit code {}", exit_code);
  if (exit_code != 0 && !is_tap) {
    verdict.notes.push_back(fmt::format("Meson's rust protocol ignores its {}", exit_text));
  } else if (exit_code != 0 && verdict.outcome.status != Status::fail) {
    verdict = hard_error(Cause::exit_code, exit_text);
  } else if (exit_code != 0 && release_ < keeps_failures) {
    verdict.broke_down = true;
    verdict.outcome.message += "; " + exit_text;
  }
  verdict.outcome.checks = checks_;
  if (!failed_.checks.empty()) verdict.differences.emplace_back(std::move(failed_));
  return verdict;
}

}  // namespace assay::meson
