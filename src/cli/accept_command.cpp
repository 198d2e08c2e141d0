// assay accept
#include <unistd.h>

#include "cli/shared_flags.hpp"
#include "workflow/accept.hpp"

namespace assay::cli {
namespace {

struct AcceptFlags {
  LastRunFlags last_run;
  bool known_bug = false;
  bool dry_run = false;
};

int accept(const AcceptFlags& flags) {
  const LastRun last = flags.last_run.load();
  Page page(STDOUT_FILENO);
  if (last.failures.empty()) page.line("nothing to accept: the last run had no such failure");
  std::vector<Decision> decisions = decide(
      last.failures, last.results, flags.known_bug ? AcceptAs::known_bug : AcceptAs::reference);
  return carry_out(decisions, flags.dry_run, page) ? 0 : 1;
}

}  // namespace

Action accept_command(CLI::App& app) {
  auto flags = std::make_shared<AcceptFlags>();
  flags->last_run.declare(app);
  app.add_flag("--known-bug", flags->known_bug,
               "Keep the reference, and record how the output differs");
  app.add_flag("-n,--dry-run", flags->dry_run, "Only say what would change");
  app.footer("Example: assay accept --known-bug tests/args.test");
  return [flags] { return accept(*flags); };
}

}  // namespace assay::cli
