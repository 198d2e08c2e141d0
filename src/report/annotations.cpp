#include "report/annotations.hpp"

#include <fmt/format.h>

#include "report/result_view.hpp"
#include "report/visible.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t longest_annotation = 4 * kibibyte;
// GitHub keeps this many errors of a step, and as many warnings. It drops the rest without a word.
constexpr std::size_t most_annotations = 10;

struct FileLine {
  std::string file;
  std::uint64_t line = 1;
};

// The line in "NAME:12" or "NAME line 12", as test libraries and assay itself write it.
std::optional<std::uint64_t> line_named(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    std::string_view rest = text.substr(at + name.size());
    if ((at > 0 && is_word(text[at - 1])) || (!consume(rest, ":") && !consume(rest, " line ")))
      continue;
    if (const auto line = consume_number(rest); line > 0U) return line;
  }
  return std::nullopt;
}

std::optional<FileLine> changed_reference(const Verdict& verdict,
                                          const TextDifference& difference) {
  FileLine place{reference_called(verdict, difference.expected_name)};
  if (!is_file(place.file)) return std::nullopt;
  for (const DiffRow& row : difference.rows) {
    place.line = std::max(place.line, row.expected_line);
    if (row.changed) break;
  }
  return place;
}

FileLine place_of(const Test& test, const Verdict& verdict, std::string_view explanation) {
  const bool is_entry = test.entry && test.entry->file == source_of(test);
  // A build folder or a program is in no repository, but the source of a failed assertion is.
  const bool is_built = is_entry && test.entry->line == 0;
  if (is_entry && !is_built) return {test.entry->file, test.entry->line};
  for (const Difference& difference : verdict.differences) {
    const auto* text = std::get_if<TextDifference>(&difference);
    if (auto place = text != nullptr ? changed_reference(verdict, *text) : std::nullopt)
      return *place;
    const auto* stack = std::get_if<Stack>(&difference);
    const auto* fault = stack != nullptr ? &stack->source : std::get_if<Diagnostic>(&difference);
    if (fault == nullptr || fault->line == 0) continue;
    for (const std::string& base : {test.settings->root, start_folder()}) {
      if (std::string file = absolute_path(fault->file, base); is_file(file))
        return {std::move(file), fault->line};
    }
  }
  if (is_built) return {};
  return {test.path, line_named(explanation, file_name(test.path)).value_or(1)};
}

std::string as_message(std::string_view text) {
  return replace_all(replace_all(printable_lines(text), "%", "%25"), "\n", "%0A");
}

std::string as_property(std::string_view text) {
  return replace_all(replace_all(as_message(text), ":", "%3A"), ",", "%2C");
}

}  // namespace

std::string github_annotations(const RunResults& run, const std::string& workspace) {
  std::string lines;
  Tally seen;
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    const Status status = run.outcomes[i].status;
    seen.add(status);
    if (!has_failed(status) || seen[status] > most_annotations) continue;
    const Verdict verdict = run.verdict(i);
    const std::string explanation = verdict.outcome.message + "\n" + details_text(verdict, false);
    const FileLine place = place_of(run.tests[i], verdict, explanation);
    const std::string where =
        place.file.empty()
            ? ""
            : fmt::format("file={},line={},", as_property(relative_path(place.file, workspace)),
                          place.line);
    lines += fmt::format("::{} {}title={}::{}\n", status == Status::fail ? "error" : "warning",
                         where, as_property(label(run.tests[i])),
                         as_message(clip(trim(explanation), longest_annotation)));
  }
  for (const auto& [status, noun] :
       {std::pair{Status::fail, "more failed test"}, {Status::flaky, "more flaky test"}}) {
    if (seen[status] <= most_annotations) continue;
    lines +=
        fmt::format("::notice title=assay::and {}; GitHub shows only {}, so see the job summary\n",
                    count_of(seen[status] - most_annotations, noun), most_annotations);
  }
  return lines;
}

}  // namespace assay
