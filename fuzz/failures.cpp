#include "baseline/baseline_file.hpp"
#include "diagnosis/frames.hpp"
#include "diagnosis/sanitizer_scan.hpp"
#include "sys/path.hpp"
#include "targets.hpp"

namespace assay::fuzz {

void sanitizer(std::string_view input) {
  SanitizerScan scan;
  const std::size_t piece = 1 + (input.size() % 97);
  for (std::size_t at = 0; at < input.size(); at += piece) scan.feed(input.substr(at, piece));
  SanitizerReports reports = std::move(scan).finish();
  require(reports.first.empty() == (reports.count == 0), "a report that is counted is kept");
  for (SanitizerReport& report : reports.first) {
    require(!report.stacks.empty(), "a report has a stack");
    for (Stack& stack : report.stacks) {
      for (Frame& frame : stack.frames) frame.file = file_name(frame.file);  // so that none is read
      shorten(stack, {});
      place_of(stack);
    }
  }
}

void baseline(std::string_view input) {
  const std::string text = baseline_text(parse_baseline(input, "b"));
  try {
    require(parse_baseline(text, "b").lines.size() == parse_baseline(input, "b").lines.size(),
            "no line is lost");
  } catch (const Error&) {
    require(false, "what was written can be read");
  }
}

}  // namespace assay::fuzz
