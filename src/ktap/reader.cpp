#include "ktap/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "match/console.hpp"

namespace assay::ktap {
namespace {

constexpr std::string_view panic_words = "Kernel panic - not syncing";
constexpr std::size_t deepest_quoting = 10;
constexpr std::size_t most_prefixes = 8;
constexpr std::size_t longest_message = 300;

// If a kselftest's output lacks its last newline, its runner's result follows on the same line.
std::size_t runners_line_in(std::string_view text, std::string_view name) {
  const std::size_t at = name.empty() ? std::string_view::npos : text.rfind(name);
  if (at == std::string_view::npos) return at;
  const std::string_view before = text.substr(0, at);
  const std::string_view word = before.substr(0, before.find_last_not_of("0123456789 ") + 1);
  if (!word.ends_with("ok") || word.size() + 3 > before.size()) return std::string_view::npos;
  return word.size() - std::string_view(word.ends_with("not ok") ? "not ok" : "ok").size();
}

}  // namespace

void KtapReader::feed(std::string_view bytes) {
  lines_.feed(bytes, [this](std::string_view raw) { take_line(raw); });
}

// Returns the line without its prefix. A kselftest may print the kernel's log, but that is not its
// own KTAP.
std::string_view KtapReader::message_in(std::string_view raw, KtapLine& line) {
  if (std::exchange(is_at_start_, false)) raw = without_bom(raw);
  if (contains(raw, '\x1b')) raw = plain_ = without_colours(raw);
  if (!split_.empty() && without_stamps(raw) == raw)
    raw = plain_ = std::exchange(split_, {}).append(raw);
  std::string_view message = rules_ == Rules::ktap ? without_stamps(raw) : raw;
  line = classify_line(message);
  if (rules_ != Rules::ktap) return message;
  const auto reads_as = [&](std::optional<std::string_view> rest) {
    const KtapLine other = classify_line(rest.value_or(""));
    if (other.kind == KtapLine::Kind::unknown && !contains(rest.value_or(""), panic_words))
      return false;
    line = other;
    message = *rest;
    return true;
  };
  if (line.kind == KtapLine::Kind::comment && !quoted_) reads_as(after_inner_stamp(message));
  if (line.kind != KtapLine::Kind::unknown) return message;

  learn_prefix(raw);
  for (const std::string& prefix : prefixes_) {
    std::optional<std::string_view> rest = without_prefix_like(prefix, raw);
    if (!rest) continue;
    consume(*rest, " ");
    if (reads_as(rest)) return message;
    message = *rest;
  }
  if (const auto rest = after_inner_stamp(message)) {
    const std::string_view before = message.substr(0, message.find('['));
    if (contains(before, 'n') && std::string_view("not ok").starts_with(trim_left(before)))
      split_ = before;
    reads_as(rest);
  }
  return message;
}

// Each stream may come from another source. Once one has begun, "it speaks TAP version 13" is
// just a message.
void KtapReader::learn_prefix(std::string_view raw) {
  const std::string_view prefix = trim_right(text_before_version(raw).value_or(""));
  if (prefix.empty() || (is_letter(prefix.back()) && !tree_.is_untouched())) return;
  std::erase_if(prefixes_,
                [&](const std::string& known) { return without_prefix_like(known, prefix) == ""; });
  if (prefixes_.size() == most_prefixes) prefixes_.pop_back();
  prefixes_.emplace(prefixes_.begin(), prefix);
}

void KtapReader::take_line(std::string_view raw) {
  using enum KtapLine::Kind;
  KtapLine line;
  const std::string_view message = message_in(raw, line);
  if (line.kind == subtest && quoted_) line.kind = comment;
  if (line.kind != comment && rules_ == Rules::ktap) take_kernel_message(message);
  switch (line.kind) {
    case unknown: return diagnostics_.add(trim_right(message));
    case comment: diagnostics_.add(trim_right(message)); return take_comment(line);
    case bail_out:
      if (!findings_.bail_out) findings_.bail_out = clip(line.text, longest_message);
      return;
    case version:
      findings_.has_version = true;
      tree_.add_version(line.indent);
      break;
    case subtest:
      tree_.add_subtest(line.indent, trim(line.text.substr(line.text.find(':') + 1)));
      break;
    case plan:
      if (!first_plan_) first_plan_ = line.number;
      tree_.add_plan(line);
      break;
    case result: take_result(line); break;
  }
  diagnostics_.clear();
  if (!quoted_) started_.clear();
  has_shut_down_ = false;
}

void KtapReader::take_comment(const KtapLine& line) {
  std::string_view text = line.text;
  consume(text, " ");
  if (!quoted_ && quoting_ < deepest_quoting) {
    const bool is_header = rules_ == Rules::ktap && text.starts_with("selftests: ");
    if (is_header) started_ = clip(text, longest_message);
    if (is_header ||
        (contains(text, "TAP v") && classify_line(text).kind == KtapLine::Kind::version)) {
      quoted_ = std::make_unique<KtapReader>(Rules::kselftest, quoting_ + 1);
      quoted_depth_ = tree_.depth();
    }
  }
  if (!quoted_) return note_started_case(text);
  const std::size_t end = runners_line_in(text, started_);
  quoted_->take_line(text.substr(0, end));
  if (end != std::string_view::npos) take_line(std::string(text.substr(end)));
}

// KUnit prints "# CASE: MESSAGE" and "# CASE.speed: slow", and kselftest "#  RUN  CASE ...".
void KtapReader::note_started_case(std::string_view comment) {
  if (consume(comment, " RUN ")) {
    comment = trim_left(comment);
    started_ = comment.substr(0, std::min(comment.find(" ..."), longest_message));
    return;
  }
  const std::string_view word = comment.substr(0, comment.find(' '));
  if (rules_ != Rules::ktap || !started_.empty() || !word.ends_with(':') ||
      comment.substr(word.size()).starts_with(" pass:"))
    return;
  const std::string_view name = word.substr(0, std::min(word.find_first_of(".:"), longest_message));
  if (name != "module" && name != "speed" && name != "is_init" && name != tree_.open_name())
    started_ = name;
}

void KtapReader::take_result(const KtapLine& line) {
  ++results_;
  skipped_last_ = line.mark == KtapLine::Mark::skip;
  // A kselftest may load a module, whose own results then come to the same console.
  if (!quoted_ || (tree_.depth() > quoted_depth_ && line.text != started_))
    return tree_.add_result(line, diagnostics_, nullptr);
  KtapFindings own = std::exchange(quoted_, nullptr)->finish();
  const bool skips = line.mark == KtapLine::Mark::skip;
  if (skips && own.totals.checks.failed == 0) own.totals.checks = {};
  const bool passes = line.ok && line.mark == KtapLine::Mark::none;
  if (own.bail_out ? passes || skips : passes && own.is_unfinished) {
    own.totals.broken = {
        "", own.bail_out ? "Bail out! " + *own.bail_out : "its output ends " + own.place};
  }
  tree_.add_result(line, diagnostics_, &own.totals);
}

// A kernel that has run its tests, and has no root file system, ends in a panic about that.
void KtapReader::take_kernel_message(std::string_view message) {
  const std::size_t at = message.find(panic_words);
  if (at == std::string_view::npos) {
    has_shut_down_ = has_shut_down_ || message.starts_with("reboot: ");
    return;
  }
  std::string_view reason = message.substr(at + panic_words.size());
  if (reason.starts_with(": VFS: Unable to mount root") && !is_short() && !quoted_) {
    has_shut_down_ = true;
  } else if (findings_.panic.empty()) {
    consume(reason, ": ");
    findings_.panic =
        trim(reason).empty() ? "no reason given" : clip(trim(reason), longest_message);
    note_place();
  }
}

void KtapReader::note_place() {
  findings_.place = tree_.place(started_);
  if (quoted_ && !quoted_->started_.empty()) findings_.place += "." + quoted_->started_;
  findings_.last_words = diagnostics_.lines();
}

// A file may lack its last newline. That is no cut if the line completes a plan or a named test.
void KtapReader::take_open_line(std::string_view raw) {
  KtapLine line;
  const std::string_view message = message_in(raw, line);
  const std::string name = tree_.open_name();
  const bool is_result = line.kind == KtapLine::Kind::result;
  const bool ends_test = is_result && !name.empty() && line.text == name;
  const bool has_cut_name = is_result && !ends_test && name.starts_with(line.text) && !name.empty();
  bool is_cut = may_be_cut_short(message) || has_cut_name;
  if (!is_cut) take_line(raw);
  is_cut = is_cut || !tree_.is_complete() || !(tree_.has_plan() || ends_test || has_shut_down_);
  findings_.ends_in_mid_line = is_cut && rules_ == Rules::ktap && !trim(raw).empty();
}

KtapFindings KtapReader::finish() {
  if (!lines_.rest().empty()) take_open_line(lines_.rest());
  if (rules_ == Rules::ktap) {
    const bool lacks_result =
        (quoted_ && !started_.empty()) || (results_ != 0 && tree_.is_untouched());
    findings_.is_unfinished = !tree_.is_complete() || lacks_result || findings_.ends_in_mid_line;
  } else {
    findings_.is_unfinished = is_short();
  }
  if (findings_.panic.empty()) note_place();
  findings_.totals = tree_.finish();
  if (quoted_) findings_.totals.add(quoted_->finish().totals, started_);
  if (rules_ != Rules::ktap) findings_.totals.broken.reset();
  return std::move(findings_);
}

}  // namespace assay::ktap
