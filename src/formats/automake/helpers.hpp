// What `make check` makes besides the results of its tests: the files that they use, and other
// checks.
#pragma once

#include "formats/automake/automake_recipe.hpp"

namespace assay::automake {

// The files that it builds in the folder before it runs a test, besides those of `all`.
Texts check_targets(const MakeFolder& folder);

// The paths of the programs and data that are no tests themselves, and are not built. It warns of
// them.
Texts missing_helpers(std::span<const MakeFolder> folders, const Warn& warn);

// Marks the test as lacking one of those, if it names one.
void blame_helpers(AutomakeRecipe& recipe, const Texts& helpers);

void warn_of_other_checks(const MakeFolder& folder, const Warn& warn);

// The start of the test's file. Empty for a program.
std::string script_text(const AutomakeRecipe& recipe);

}  // namespace assay::automake
