// assay review
#include <unistd.h>

#include "accept/review.hpp"
#include "cli/shared_flags.hpp"

namespace assay::cli {

Action review_command(CLI::App& app) {
  auto flags = std::make_shared<LastRunFlags>();
  flags->declare(app);
  app.footer("Example: assay review tests/");
  return [flags] {
    Page page(STDOUT_FILENO);
    return review(flags->load(), flags->force(), page) ? 0 : 1;
  };
}

}  // namespace assay::cli
