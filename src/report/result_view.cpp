#include "report/result_view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/audio_view.hpp"
#include "report/diff_view.hpp"
#include "report/stack_view.hpp"
#include "report/visible.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t brief_checks = 10;
constexpr std::size_t brief_details = 25;
constexpr std::size_t first_details = 15;  // of those; the others are the last ones

void draw_source(Page& page, const Diagnostic& place) {
  if (place.source.empty()) return;
  const std::string number = fmt::format("{:>5}", place.line);
  page.put(number + " | ", Ink::dim).line(place.source);
  if (place.column == 0) return;
  std::size_t start = 0;
  std::size_t length = 0;
  std::size_t column = 1;
  for (const Glyph& glyph : glyphs_of(place.source, Reveal::controls)) {
    if (column < place.column + place.length)
      (column < place.column ? start : length) += glyph.width;
    ++column;
  }
  page.put(std::string(number.size(), ' ') + " | ", Ink::dim)
      .put(std::string(start, ' '))
      .line(std::string(std::max<std::size_t>(length, 1), '^'), Ink::red);
}

std::string hex_of(std::string_view bytes) {
  std::string text;
  for (const char c : bytes) text += fmt::format("{:02x} ", static_cast<unsigned char>(c));
  return bytes.empty() ? "(ends here)" : std::string(trim(text));
}

struct DifferenceView {
  Page& page;
  bool verbose;

  std::size_t limit(std::size_t brief) const { return verbose ? SIZE_MAX : brief; }

  void operator()(const TextDifference& text) const {
    draw_diff(page, text, limit(brief_diff_rows));
  }

  void operator()(const ByteDifference& bytes) const {
    page.put(detail_indent)
        .line(fmt::format("compared as bytes; the first difference is at offset {}", bytes.offset));
    const auto side = [&](std::string_view name, std::string_view data, std::uint64_t size,
                          Ink ink) {
      page.put(detail_indent).put(name).put(fmt::format("{:<49}", hex_of(data)), ink);
      page.line(count_of(size, "byte") + " in all", Ink::dim);
    };
    side("expected  ", bytes.expected, bytes.expected_size, Ink::red);
    side("actual    ", bytes.actual, bytes.actual_size, Ink::green);
  }

  void operator()(const CheckDifference& failures) const {
    const std::size_t shown = std::min(failures.checks.size(), limit(brief_checks));
    for (const FailedCheck& check : std::span(failures.checks).first(shown)) {
      const std::string indent = std::string(detail_indent).append(4 * check.depth, ' ');
      page.put(indent).line(check.line, Ink::red);
      const std::size_t count = check.details.size();
      const std::size_t left_out = count - std::min(count, limit(brief_details));
      for (std::size_t i = 0; i < count; ++i) {
        if (i == first_details && left_out != 0) {
          page.put(indent).line("  …", Ink::dim);
          i += left_out;
        }
        page.put(indent).put("  ").line(check.details[i]);
      }
    }
    if (const std::uint64_t more = failures.omitted + failures.checks.size() - shown; more != 0) {
      page.put(detail_indent).line(fmt::format("… and {} more", more), Ink::dim);
    }
  }

  void operator()(const Excerpt& excerpt) const {
    const std::vector<std::string_view> all = split_lines(excerpt.text);
    const auto lines = std::span(all).last(std::min(all.size(), limit(brief_output_lines)));
    bool whole = lines.size() == all.size() && excerpt.text.size() == excerpt.size;
    const std::size_t longest = limit(500);
    for (const std::string_view line : lines) whole = whole && line.size() <= longest;
    const std::string file = excerpt.file.empty() ? "" : shown_path(excerpt.file);
    std::string title = excerpt.name + ":";
    if (lines.empty()) {
      if (file.empty()) return;
      title += " " + file;
    } else if (!whole) {
      title = fmt::format("{}, the end of {}{}:", excerpt.name, size_text(excerpt.size),
                          file.empty() ? "" : " in " + file);
    }
    if (!lines.empty())
      draw_first_error(page, excerpt,
                       excerpt.text.data() + excerpt.text.size() - lines.front().data());
    page.put(detail_indent).line(title, Ink::dim);
    for (const std::string_view line : lines) {
      page.put(detail_indent).put("  ").line(clip(chomp(line), longest));
    }
  }

  void operator()(const Diagnostic& place) const { draw_source(page, place); }
  void operator()(const AudioDifference& audio) const { draw_audio(page, audio); }
  void operator()(const Stack& stack) const { draw_stack(page, stack); }

  void operator()(const ProcessTree& tree) const { draw_processes(page, tree); }

  void operator()(const Heading& heading) const {
    page.put(detail_indent).line(heading.text, Ink::bold);
  }
};

// A shortened diff points to the whole output too.
bool is_shortened(const Difference& difference) {
  const auto* text = std::get_if<TextDifference>(&difference);
  return std::holds_alternative<ByteDifference>(difference) ||
         std::holds_alternative<AudioDifference>(difference) ||
         (text != nullptr && (text->partial || text->rows.size() > brief_diff_rows));
}

}  // namespace

void draw_first_error(Page& page, const Excerpt& excerpt, std::uint64_t shown_bytes) {
  const FirstError& error = excerpt.first_error;
  const std::uint64_t shown_from = excerpt.size - std::min(excerpt.size, shown_bytes);
  if (error.line == 0 || error.offset >= shown_from) return;
  page.put(detail_indent)
      .line(fmt::format("{}, the first error, on line {}:", excerpt.name, error.line), Ink::dim);
  for (const std::string_view line : split_lines(error.before))
    page.put(detail_indent).put("  ").line(chomp(line));
  std::uint64_t offset = error.offset;
  for (const std::string_view line : split_lines(error.text)) {
    if (offset >= shown_from) break;
    page.put(detail_indent)
        .put("  ")
        .line(chomp(line), offset == error.offset ? Ink::red : Ink::plain);
    offset += line.size();
  }
}

std::string_view status_label(Status status) {
  switch (status) {
    case Status::not_run: return "STOP";
    case Status::pass: return "PASS";
    case Status::fail: return "FAIL";
    case Status::known_bug: return "KNOWN";
    case Status::skip: return "SKIP";
    case Status::ignored: return "IGNORE";
    case Status::flaky: return "FLAKY";
  }
  return {};
}

Ink status_ink(Status status) {
  if (status == Status::pass) return Ink::green;
  return is_unwell(status) ? Ink::red : Ink::yellow;
}

std::string duration_text(double seconds) {
  if (seconds < 0.995) return fmt::format("{:.2f}s", seconds);
  if (seconds < 59.95) return fmt::format("{:.1f}s", seconds);
  const auto whole = std::lround(seconds);
  return fmt::format("{}m{:02}s", whole / 60, whole % 60);
}

std::string memory_text(std::uint64_t kib) {
  const double mebibytes = static_cast<double>(kib) / kibibyte;
  return mebibytes < 10 * kibibyte ? fmt::format("{:.0f} MiB", std::ceil(mebibytes))
                                   : fmt::format("{:.0f} GiB", mebibytes / kibibyte);
}

void draw_headline(Page& page, const Test& test, const Outcome& outcome) {
  page.put(fmt::format("{:<5} ", status_label(outcome.status)), status_ink(outcome.status))
      .put(label(test), outcome.status == Status::fail ? Ink::bold : Ink::plain)
      .put("  " + duration_text(outcome.seconds), Ink::dim);
  if (!outcome.node.empty()) page.put(" on " + outcome.node, Ink::dim);
  if (!outcome.message.empty()) page.put("  ").put(outcome.message);
}

void draw_result(Page& page, const Test& test, const Verdict& verdict, bool verbose) {
  draw_headline(page, test, verdict.outcome);
  page.line();
  draw_details(page, verdict, verbose);
}

void draw_details(Page& page, const Verdict& verdict, bool verbose) {
  const Outcome& outcome = verdict.outcome;
  if (verbose || outcome.status != Status::known_bug ||
      outcome.particulars->sanitizer_reports != 0) {
    for (const Difference& difference : verdict.differences)
      std::visit(DifferenceView{page, verbose}, difference);
  }
  if (can_accept(verdict) && std::ranges::any_of(verdict.differences, is_shortened)) {
    for (const Recording& recording : verdict.recordings) {
      if (recording.output.empty()) continue;
      page.put(detail_indent).line("output: " + shown_path(recording.output), Ink::dim);
    }
  }
  draw_notes(page, verdict);
}

void draw_notes(Page& page, const Verdict& verdict) {
  for (const std::string& note : verdict.notes) {
    page.put(detail_indent).put("note: ", Ink::yellow).line(note);
  }
}

std::string details_text(const Verdict& verdict, bool verbose) {
  Page page;
  draw_details(page, verdict, verbose);
  return page.pending();
}

void draw_error(Page& page, const Diagnostic& diagnostic) {
  page.put("error: ", Ink::red).line(to_string(diagnostic));
  draw_source(page, diagnostic);
}

}  // namespace assay
