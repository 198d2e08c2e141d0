#include <csignal>

#include "cli/cli.hpp"
#include "sys/spawn.hpp"

int main(int argc, char** argv) {
  assay::ignore_signal(SIGXFSZ);  // a limit on the size of files is only a failed write
  return assay::cli::main({argv, argv + argc});
}
