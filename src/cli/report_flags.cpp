#include "cli/report_flags.hpp"

#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "report/report_file.hpp"

namespace assay::cli {

void add_report_flags(CLI::App& app, ReportPaths& paths) {
  add_json(app, paths.json, "the results");
}

void answer(const std::string& json_path, const std::function<std::string()>& json,
            const std::function<void(Page&)>& draw) {
  if (!json_path.empty()) write_report(json_path, json());
  if (json_path == "-") return;
  Page page(STDOUT_FILENO);
  draw(page);
  if (!page.flush()) throw_errno("write to", "standard output");
}

}  // namespace assay::cli
