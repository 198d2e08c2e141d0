#include "cli/cli.hpp"

int main(int argc, char** argv) { return assay::cli::main({argv, argv + argc}); }
