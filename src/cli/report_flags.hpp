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

}  // namespace assay::cli
