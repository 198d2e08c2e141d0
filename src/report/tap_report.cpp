#include "report/tap_report.hpp"

#include <fmt/format.h>

#include "report/result_view.hpp"
#include "report/visible.hpp"

namespace assay {
namespace {

// A test called "x # TODO" must not excuse its own failure.
std::string description(std::string_view text) {
  return replace_all(replace_all(printable(text), "\\", "\\\\"), "#", "\\#");
}

std::string check_line(std::size_t number, const Test& test, const Outcome& outcome) {
  const Status status = outcome.status;
  const bool excused = status == Status::known_bug || status == Status::ignored;
  std::string line = fmt::format("{} {} - {}", excused || is_unwell(status) ? "not ok" : "ok",
                                 number, description(label(test)));
  if (excused || status == Status::skip) {
    return fmt::format("{} # {} {}{}\n", line, excused ? "TODO" : "SKIP",
                       status == Status::ignored ? "ignored: " : "", description(outcome.message));
  }
  if (status == Status::pass) return line + "\n";
  return fmt::format("{}\n# {}: {}\n", line, name_of(status), printable(outcome.message));
}

}  // namespace

std::string run_tap(const RunResults& run) {
  std::string text = fmt::format("TAP version 13\n1..{}{}\n", run.tests.size(),
                                 run.tests.empty() ? " # SKIP no test was selected" : "");
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    text += check_line(i + 1, run.tests[i], run.outcomes[i]);
    if (!run.details.contains(i)) continue;
    const std::string details = details_text(run.verdict(i));
    for (const std::string_view line : split_lines(details)) text.append("#").append(line);
  }
  return text;
}

}  // namespace assay
