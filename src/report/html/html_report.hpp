// The report for a browser: DIR/index.html, which holds its own scripts, styles and data.
#pragma once

#include "model/history.hpp"
#include "report/run_report.hpp"

namespace assay::html {

inline constexpr std::string_view page_file = "index.html";

// What the page shows beside the run.
struct Context {
  std::string project;
  NextSteps next;
  Recent recent;         // its marks are empty, or parallel to the run's tests
  std::string coverage;  // as `assay coverage --json` writes it
  std::function<std::vector<LogEntry>(const Test&, const Excerpt&)> log_entries;
};

void write_page(const std::string& folder, const RunResults& run, const Context& context);

}  // namespace assay::html
