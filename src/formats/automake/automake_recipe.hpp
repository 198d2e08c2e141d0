// All that decides how one Automake test is run and judged.
#pragma once

#include "formats/automake/make_probe.hpp"
#include "formats/recipe.hpp"

namespace assay::automake {

enum class Harness {
  serial,        // serial-tests
  stock_driver,  // Automake's test-driver, for which assay stands in
  own_driver,    // any other, which is run
  own_rule       // only make can tell what it runs
};

struct AutomakeRecipe {
  Harness harness = Harness::stock_driver;
  std::string folder;  // of its Makefile, where all other paths start
  std::string name;    // as in TESTS
  std::string file;    // empty if it is not built
  std::string log;
  std::string srcdir;
  std::string shell;
  EnvChanges env;
  // Shell code, each of which may be empty.
  std::string environment;
  std::string driver;
  std::string driver_flags;
  std::string compiler;
  std::string redirect;
  bool should_fail = false;
  bool has_hard_errors = true;
  bool keeps_log = false;  // in the build folder, where another test reads it
  Texts prerequisites;     // of its log
  Texts left_alone;        // those of them that make must take as they are
  std::string missing;     // a file that it needs, and that is not built
  MakeCall call;
};

ASSAY_FIELDS(MakeCall, env, flags)
ASSAY_FIELDS(AutomakeRecipe, harness, folder, name, file, log, srcdir, shell, env, environment,
             driver, driver_flags, compiler, redirect, should_fail, has_hard_errors, keeps_log,
             prerequisites, left_alone, missing, call)

}  // namespace assay::automake
