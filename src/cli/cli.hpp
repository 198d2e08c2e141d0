// The command line.
#pragma once

#include <string>
#include <vector>

namespace assay::cli {

// `arguments` starts with the program's name. Returns the exit code.
int main(std::vector<std::string> arguments);

}  // namespace assay::cli
