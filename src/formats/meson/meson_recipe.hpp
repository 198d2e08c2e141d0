// All that decides how one Meson test is run and judged.
#pragma once

#include "formats/recipe.hpp"

namespace assay::meson {

// MAJOR * 100 + MINOR. Meson's rules have changed over the years, and a folder keeps those of its
// own.
using Release = int;

enum class TestProtocol { exit_code, tap, gtest, rust };

struct EnvStep {
  std::string operation;  // "set", "append", "prepend" or "unset"
  std::string name;
  std::string value;
  std::string separator;
};

struct MesonRecipe {
  Release release = 0;
  Texts command;  // empty if this machine cannot run it
  std::string cwd;
  std::vector<EnvStep> env;
  TestProtocol protocol = TestProtocol::exit_code;
  double timeout = 0;
  bool should_fail = false;
  int expected_exit = 0;
  bool is_under_valgrind = false;
  Texts targets;        // the files that must be built, from the build folder
  std::string problem;  // why assay cannot judge it
};

ASSAY_FIELDS(EnvStep, operation, name, value, separator)
ASSAY_FIELDS(MesonRecipe, release, command, cwd, env, protocol, timeout, should_fail, expected_exit,
             is_under_valgrind, targets, problem)

}  // namespace assay::meson
