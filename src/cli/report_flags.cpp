#include "cli/report_flags.hpp"

#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "report/report_file.hpp"

namespace assay::cli {

void add_report_flags(CLI::App& app, ReportPaths& paths) {
  add_json(app, paths.json, "the results");
  app.add_option("--junit", paths.junit, "Write them as JUnit XML")->type_name("FILE");
  app.add_option("--tap", paths.tap, "Write them as TAP")->type_name("FILE");
  auto* html = app.add_option("--html", paths.html,
                              "Write a page for a browser, as index.html in this folder")
                   ->type_name("DIR");
  add_repeatable(app, "--exports", paths.exports, "[MODULE=]FILE",
                 "An export list, so that the page shows the APIs without a test")
      ->needs(html);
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
