// assay init
#include <unistd.h>

#include "cli/commands.hpp"
#include "init/draft.hpp"
#include "report/page.hpp"
#include "report/report_file.hpp"
#include "suite/project.hpp"
#include "sys/path.hpp"

namespace assay::cli {
namespace {

int write_settings(bool dry_run) {
  const std::string file(project_file);
  if (!dry_run && exists(file))
    throw Error(file + " exists, and is left as it is; --dry-run prints a new one");
  const init::Draft draft = init::draft_for(init::findings_in(start_folder(), warn));
  write_report(dry_run ? "-" : file, draft.text);
  if (dry_run) return 0;
  Page page(STDOUT_FILENO);
  page.line("wrote " + file, Ink::bold);
  for (const std::string& line : draft.summary) page.line("  " + line);
  return 0;
}

}  // namespace

Action init_command(CLI::App& app) {
  auto dry_run = std::make_shared<bool>();
  app.add_flag("-n,--dry-run", *dry_run, "Print the file, and do not write it");
  app.footer("Example: assay init --dry-run");
  return [dry_run] { return write_settings(*dry_run); };
}

}  // namespace assay::cli
