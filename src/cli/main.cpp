#include <malloc.h>

#include <csignal>

#include "cli/cli.hpp"
#include "sys/spawn.hpp"

int main(int argc, char** argv) {
  assay::ignore_signal(SIGXFSZ);  // a limit on the size of files is only a failed write
  // Taking memory from the system in small steps, and handing it back, slows a short run by 8%.
  mallopt(M_TOP_PAD, 4 * assay::mebibyte);
  mallopt(M_MMAP_THRESHOLD, 8 * assay::mebibyte);
  mallopt(M_TRIM_THRESHOLD, 16 * assay::mebibyte);
  return assay::cli::main({argv, argv + argc});
}
