// assay list
#include <fmt/format.h>
#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "report/json_report.hpp"
#include "report/page.hpp"
#include "report/report_file.hpp"
#include "suite/orphans.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

struct ListFlags {
  SelectionFlags selection;
  bool orphans = false;
  bool verbose = false;
  std::string json;
};

std::string details_of(const Test& test) {
  const Settings& settings = *test.settings;
  std::string text = "  " + test.format;
  if (!settings.suite.empty()) text += ", suite " + settings.suite;
  if (!settings.tags.empty()) text += fmt::format(", tags {}", fmt::join(settings.tags, " "));
  return text;
}

int list(const ListFlags& flags) {
  const Project project = load_project();
  Page page(STDOUT_FILENO);
  if (flags.orphans) {
    std::vector<std::string> paths = find_orphans(project, flags.selection.selection(project));
    for (std::string& path : paths) {
      if (flags.json != "-") page.line(relative_path(path, start_folder()));
      path = relative_path(path, project.root);
    }
    if (!flags.json.empty()) write_report(flags.json, orphans_json(paths));
  } else {
    const std::vector<Test> tests = flags.selection.tests(project);
    for (const Test& test : tests) {
      if (flags.json != "-")
        page.put(label(test)).line(flags.verbose ? details_of(test) : "", Ink::dim);
    }
    if (!flags.json.empty()) write_report(flags.json, list_json(tests));
  }
  if (!page.flush()) throw_errno("write to", "standard output");
  return 0;
}

}  // namespace

Action list_command(CLI::App& app) {
  auto flags = std::make_shared<ListFlags>();
  flags->selection.declare(app);
  app.add_flag("--orphans", flags->orphans, "List the references whose test is gone");
  app.add_flag("-v,--verbose", flags->verbose, "Add each test's format, suite and tags");
  app.add_option("--json", flags->json, "Write the list as JSON; - is standard output")
      ->type_name("FILE");
  app.footer("Example: assay list --tag gui");
  return [flags] { return list(*flags); };
}

}  // namespace assay::cli
