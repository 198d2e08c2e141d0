// prove's command line, with .proverc and the HARNESS_ variables.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/tap/harness.hpp"

namespace assay::prove {

struct ProveOptions {
  std::vector<std::string> paths;
  std::vector<std::string> test_arguments;  // after "::"

  std::vector<std::string> extensions;
  bool recurse = false;
  bool shuffle = false;
  bool reverse = false;
  bool dry = false;
  std::vector<std::string> state;
  std::string state_file = ".prove";
  std::vector<std::string> rules;

  std::size_t jobs = 1;
  std::optional<std::vector<std::string>> exec;
  tap::PerlOptions perl;
  bool merge = false;
  bool ignore_exit = false;

  int verbosity = 0;  // -v is 1, -q is -1, -Q is -2
  bool failures = false;
  bool comments = false;
  bool directives = false;
  bool all_parse_errors = false;
  bool timer = false;
  std::optional<bool> colour;

  bool help = false;
  bool version = false;
};

// Throws Error, naming the flag, for one that assay lacks.
ProveOptions parse_options(std::vector<std::string> arguments);

// The words of a .proverc.
std::vector<std::string> parse_rc(std::string_view text);

std::string_view usage();

}  // namespace assay::prove
