// How `prove` starts a test: the interpreter that it picks, and the variables that it sets.
#pragma once

#include "sys/command.hpp"

namespace assay::tap {

// Tests read these to learn that a harness runs them.
EnvChanges harness_environment();

struct PerlOptions {
  std::vector<std::string> switches;
  std::vector<std::string> libraries;
};

// Sets the arguments that run the test at `path`, which the command will know as `argument`. For a
// script it also puts the libraries on PERL5LIB.
void set_interpreter(Command& command, const std::string& path, const std::string& argument,
                     const PerlOptions& options);

}  // namespace assay::tap
