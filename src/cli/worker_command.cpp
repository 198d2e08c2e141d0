// assay worker
#include <unistd.h>

#include "cli/commands.hpp"
#include "cluster/worker.hpp"
#include "model/diagnostic.hpp"

namespace assay::cli {

Action worker_command(CLI::App& app) {
  app.footer("Example: assay worker </dev/null");
  return [] {
    if (isatty(STDIN_FILENO) != 0)
      throw Error("a worker is started by `assay run --slurm` or `--ssh`");
    return cluster::serve_as_worker();
  };
}

}  // namespace assay::cli
