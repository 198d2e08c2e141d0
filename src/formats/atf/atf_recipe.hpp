// All that decides how one test of a Kyuafile is run and judged.
#pragma once

#include "formats/recipe.hpp"

namespace assay::atf {

enum class Interface { atf, plain, tap };

struct AtfRecipe {
  Interface interface = Interface::atf;
  std::string program;
  std::string case_name;  // empty until an ATF program has been listed
  std::string suite;
  NamedTexts properties;
  NamedTexts config;                  // from kyua.conf, by full names
  std::optional<Diagnostic> problem;  // it stands for a Kyuafile that cannot be read
};

ASSAY_FIELDS(AtfRecipe, interface, program, case_name, suite, properties, config, problem)

}  // namespace assay::atf
