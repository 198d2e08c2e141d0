// The flags that ask for reports on a run.
#pragma once

#include "cli/commands.hpp"
#include "report/page.hpp"
#include "session/reports.hpp"

namespace assay::cli {

void add_report_flags(CLI::App& app, ReportPaths& paths);

// Draws on standard output, unless the JSON goes there; and writes the JSON if it has a path.
void answer(const std::string& json_path, const std::function<std::string()>& json,
            const std::function<void(Page&)>& draw);

struct ReportFiles {
  std::vector<std::string> written;
  std::vector<std::string> other_words;  // --timings and --merge read reports
};

// It reads the raw words, so that it works also if they cannot be parsed.
ReportFiles report_files(std::span<const std::string> arguments);

// `--tap t/*.t` names the first test as the report. Throws Error for that.
void refuse_reports_over_tests(const ReportFiles& files);

void discard_old_reports(const ReportFiles& files);

}  // namespace assay::cli
