#include "match/record.hpp"

#include "match/likeness.hpp"
#include "match/line_reader.hpp"
#include "match/normaliser.hpp"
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
  const std::vector<Edit> edits = diff_unlike(expected.all(), actual.all(), rules);

  const std::string line_end = line_end_of(reference) == "\r\n" ? "\r\n" : "\n";
  Lines written(output.read(0, output.size()));
  written.transform([&](std::string_view line, std::string& storage) -> std::string_view {
    return storage = normaliser.restyle(line, line_end);
  });
  write_unified({reference_name, on_disk.all()}, {reference_name, written.all()},
                group_hunks(edits, expected.all().size(), context_lines), 1, sink);
}

}  // namespace assay
