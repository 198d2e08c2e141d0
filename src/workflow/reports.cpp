#include "workflow/reports.hpp"

#include <algorithm>

#include "report/json_report.hpp"
#include "report/report_file.hpp"

namespace assay {

std::vector<std::string> ReportPaths::given() const {
  std::vector<std::string> paths{json};
  std::erase(paths, "");
  return paths;
}

bool ReportPaths::take_standard_output() const { return std::ranges::count(given(), "-") != 0; }

void check_reports(const ReportPaths& paths) {
  for (const std::string& path : paths.given()) check_report_path(path);
}

void write_reports(const ReportPaths& paths, const Run& run) {
  if (!paths.json.empty()) write_report(paths.json, run_json(run));
}

}  // namespace assay
