// The flags that ask for reports on a run.
#pragma once

#include "cli/commands.hpp"
#include "report/page.hpp"
#include "workflow/reports.hpp"

namespace assay::cli {

void add_report_flags(CLI::App& app, ReportPaths& paths);

// Draws on standard output, unless the JSON goes there; and writes the JSON if it has a path.
void answer(const std::string& json_path, const std::function<std::string()>& json,
            const std::function<void(Page&)>& draw);

// For the files that such flags name. It reads the raw words, so that it works also if they cannot
// be parsed.
void discard_old_reports(std::span<const std::string> arguments);

}  // namespace assay::cli
