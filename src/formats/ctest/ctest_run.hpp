// Runs one CTest test, and judges it as ctest does.
#pragma once

#include "formats/ctest/ctest_recipe.hpp"
#include "formats/format.hpp"
#include "sys/command.hpp"

namespace assay::ctest {

Command ctest_command(const Test& test, const CtestRecipe& recipe, const Attempt& attempt);

std::optional<CaseProgram> ctest_program(const Test& test, const Attempt& attempt);
Verdict run_ctest_entry(const Test& given, const Attempt& attempt);

}  // namespace assay::ctest
