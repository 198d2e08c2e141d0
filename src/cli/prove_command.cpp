// assay prove
#include <unistd.h>

#include "cli/commands.hpp"
#include "report/page.hpp"
#include "workflow/prove/prove.hpp"

namespace assay::cli {

int prove_command(std::vector<std::string> arguments) {
  const prove::Options options = prove::parse_options(std::move(arguments));
  if (options.help) {
    Page(STDOUT_FILENO).put_raw(prove::usage());
  } else if (options.version) {
    Page(STDOUT_FILENO).line(fmt::format("{}, standing in for TAP::Harness v3.44", version_line));
  } else {
    return prove::run(options);
  }
  return 0;
}

}  // namespace assay::cli
