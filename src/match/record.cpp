#include "match/record.hpp"

#include <algorithm>

#include "match/likeness.hpp"
#include "match/line_reader.hpp"
#include "match/matcher.hpp"
#include "match/normaliser.hpp"
#include "match/numbers.hpp"
#include "match/regex_rewrite.hpp"
#include "match/sound.hpp"
#include "match/text_compare.hpp"
#include "match/unified.hpp"

namespace assay {
namespace {

// That of the first line; empty if it has none.
std::string line_end_of(const Content& text) {
  LineReader reader(text, 0);
  const std::string_view line = reader.next();
  return std::string(line.substr(chomp(line).size()));
}

void write_patterns(const Content& output, const Content& old, const MatchRules& rules,
                    const Sink& sink) {
  const std::string line_end = line_end_of(old) == "\r\n" ? "\r\n" : "\n";
  if (old.read(0, byte_order_mark.size()) == byte_order_mark) sink(byte_order_mark);
  for (const std::string& line :
       rewrite_patterns(RegexLines(old, "the reference", rules), output)) {
    sink(line + line_end);
  }
}

// For a line whose text has changed too, words are paired by their places.
std::string with_old_words(std::string_view old, std::string_view actual,
                           const Tolerance& tolerance) {
  const std::vector<std::string_view> before = split_words(old, " \t\r\n");
  const std::vector<std::string_view> after = split_words(actual, " \t\r\n");
  std::string merged;
  const char* done = actual.begin();
  for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
    if (!compare_numbers(before[i], after[i], tolerance).matches()) continue;
    merged.append(done, after[i].begin()).append(before[i]);
    done = after[i].end();
  }
  return merged.append(done, actual.end());
}

// `actual`, but with each of the old numbers that is still within the tolerance.
std::string with_old_numbers(std::string_view old, std::string_view actual,
                             const MatchRules& rules) {
  if (alike(old, actual, rules)) return std::string(old);
  std::string merged;
  for (std::string_view left = old, right = actual;;) {
    const NumberComparison numbers = compare_numbers(left, right, rules.tolerance);
    if (numbers.matches()) merged += left;
    if (numbers.bad_numbers == 0) break;
    const BadNumber& bad = numbers.first;
    merged.append(left.begin(), bad.expected.begin()).append(bad.actual);
    left = {bad.expected.end(), left.end()};
    right = {bad.actual.end(), right.end()};
  }
  const auto fits = [&] {
    return merged.ends_with('\n') == actual.ends_with('\n') && alike(merged, actual, rules);
  };
  if (!fits()) merged = with_old_words(old, actual, rules.tolerance);
  return fits() ? merged : std::string(actual);
}

// If every number were written anew, each `accept` could move it by the whole tolerance.
std::string without_drift(const Content& old, const Content& output, const MatchRules& rules) {
  Lines before(old.read(forgiven_bom(old, output, rules), old.size()));
  Lines after(output.read(0, output.size()));
  before.normalise(Normaliser(rules));
  after.normalise(Normaliser(rules));
  const LineSpan old_lines = before.all();
  const LineSpan lines = after.all();
  std::vector<Edit> edits = diff_unlike(old_lines, lines, rules);
  edits.push_back({old_lines.size(), old_lines.size(), lines.size(), lines.size()});
  std::string text;
  std::size_t i = 0;
  std::size_t j = 0;
  for (const Edit& edit : edits) {
    for (; j < edit.new_end; ++i, ++j) {
      // White space that does not count could hide a line's end.
      const bool paired =
          i < edit.old_end && old_lines[i].ends_with('\n') == lines[j].ends_with('\n');
      text += paired ? with_old_numbers(old_lines[i], lines[j], rules) : lines[j];
    }
    i = edit.old_end;
  }
  return text;
}

// A last line without a newline cannot stay as context if lines are to follow it.
void rewrite_open_last_line(std::vector<Edit>& edits, LineSpan expected) {
  if (edits.empty() || expected.empty() || expected.back().ends_with('\n')) return;
  Edit& last = edits.back();
  if (last.old_begin != expected.size()) return;
  --last.old_begin;
  --last.new_begin;
}

}  // namespace

void write_reference(const Content& output, const Content* old_reference, const MatchRules& rules,
                     const Sink& sink) {
  if (rules.regex && !starts_as_audio(output)) {
    const Content none{std::string()};
    write_patterns(output, old_reference != nullptr ? *old_reference : none, rules, sink);
    return;
  }
  if (is_binary(output)) {
    output.copy_to(sink);
    return;
  }
  std::string line_end;
  if (old_reference != nullptr) {
    line_end = line_end_of(*old_reference);
    if (forgiven_bom(*old_reference, output, rules) != 0) sink(byte_order_mark);
  }
  if (old_reference != nullptr && rules.tolerance.given() && !is_binary(*old_reference) &&
      std::max(old_reference->size(), output.size()) <= largest_patched_text) {
    const std::string text = without_drift(*old_reference, output, rules);
    const Normaliser plain({.exact_line_ends = rules.exact_line_ends});
    std::string steady;
    for (const std::string_view line : split_lines(text))
      steady += plain.with_end(std::string(line), line_end.empty() ? "\n" : line_end);
    // An old line that is alike by itself may fall into other lines on a console.
    if (!rules.console || compare({Content(steady), output}, rules).matches) {
      sink(steady);
      return;
    }
  }
  // With no line ends to keep, the output keeps its own.
  const Normaliser normaliser({rules.exact_line_ends || line_end.empty(), rules.scrub});
  LineReader reader(output, 0);
  for (std::string_view line = reader.next(); !line.empty(); line = reader.next()) {
    sink(normaliser.restyle(line, line_end));
  }
}

void write_patch(const Content& reference, std::string_view reference_name, const Content& output,
                 const MatchRules& rules, const Sink& sink) {
  if (rules.regex) {
    std::string patterns;
    write_patterns(output, reference, rules, appending_to(patterns));
    write_patch(reference, reference_name, Content(std::move(patterns)), {}, sink);
    return;
  }
  // Lines are matched as they are compared, but written as they stand in the reference.
  const Normaliser normaliser(rules);
  const std::size_t bom = forgiven_bom(reference, output, rules);
  // A mark with nothing after it is no line.
  const Lines on_disk(reference.read(reference.size() == bom ? bom : 0, reference.size()));
  Lines expected(reference.read(bom, reference.size()));
  Lines actual(output.read(0, output.size()));
  expected.normalise(normaliser);
  actual.normalise(normaliser);
  std::vector<Edit> edits = diff_unlike(expected.all(), actual.all(), rules);
  rewrite_open_last_line(edits, expected.all());

  const std::string line_end = line_end_of(reference) == "\r\n" ? "\r\n" : "\n";
  Lines written(output.read(0, output.size()));
  written.transform([&](std::string_view line, std::string& storage) -> std::string_view {
    return storage = normaliser.restyle(line, line_end);
  });
  write_unified({reference_name, on_disk.all()}, {reference_name, written.all()},
                group_hunks(edits, expected.all().size(), context_lines), 1, sink);
}

}  // namespace assay
