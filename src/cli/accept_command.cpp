// assay accept
#include <unistd.h>

#include "accept/acceptor.hpp"
#include "accept/baseline_writer.hpp"
#include "cli/shared_flags.hpp"

namespace assay::cli {
namespace {

struct AcceptFlags {
  LastRunFlags last_run;
  bool known_bug = false;
  bool dry_run = false;
  bool undo = false;
  std::optional<std::string> baseline;
};

int accept(const AcceptFlags& flags) {
  Page page(STDOUT_FILENO);
  if (flags.undo)
    return undo_last_accept(flags.last_run.state_folder(), flags.dry_run, page) ? 0 : 1;
  const LastRun last = flags.last_run.load();
  if (flags.baseline) {
    if (flags.baseline->empty()) throw Error("--baseline needs the name of a file");
    return accept_into_baseline(last, *flags.baseline, flags.dry_run, page) ? 0 : 1;
  }
  if (last.failures.empty()) page.line("nothing to accept: the last run had no such failure");
  Acceptor acceptor(last.results, {last.state_folder, flags.last_run.force(), flags.dry_run}, page);
  bool all = true;
  for (const Result* result : last.failures)
    all = acceptor.accept(*result, flags.known_bug ? AcceptAs::known_bug : AcceptAs::reference) &&
          all;
  return all ? 0 : 1;
}

}  // namespace

Action accept_command(CLI::App& app) {
  auto flags = std::make_shared<AcceptFlags>();
  flags->last_run.declare(app);
  app.add_flag("--known-bug", flags->known_bug,
               "Keep the reference, and record how the output differs");
  app.add_option("--baseline", flags->baseline,
                 "Change no reference, and list the failures as known in this file")
      ->type_name("FILE")
      ->excludes("--known-bug", "--force");
  app.add_flag("-n,--dry-run", flags->dry_run, "Only say what would change");
  app.add_flag("--undo", flags->undo, "Put back what the last accept or review replaced")
      ->excludes("paths", "--variant", "--known-bug", "--baseline", "--force");
  app.footer("Example: assay accept --known-bug tests/args.test");
  return [flags] { return accept(*flags); };
}

}  // namespace assay::cli
