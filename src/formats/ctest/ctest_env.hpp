// The environment of a CTest test.
#pragma once

#include "formats/ctest/ctest_recipe.hpp"

namespace assay::ctest {

// Throws Error if a modification is malformed, or if the resources do not suffice.
EnvChanges environment_of(const CtestRecipe& recipe);

}  // namespace assay::ctest
