// assay daily
#include "cli/shared_flags.hpp"
#include "revisions/daily/daily.hpp"

namespace assay::cli {
namespace {

struct DailyFlags {
  bool dry_run = false;
  std::string state_dir;
};

int run_daily(const DailyFlags& flags) {
  const Project project = load_project();
  return daily::run(project, state_folder_of(flags.state_dir, project.root), flags.dry_run);
}

}  // namespace

Action daily_command(CLI::App& app) {
  auto flags = std::make_shared<DailyFlags>();
  app.add_flag("-n,--dry-run", flags->dry_run,
               "Run the stages, and print the mail instead of sending it");
  add_state_dir(app, flags->state_dir);
  app.footer("Example: assay daily --dry-run");
  return [flags] { return run_daily(*flags); };
}

}  // namespace assay::cli
