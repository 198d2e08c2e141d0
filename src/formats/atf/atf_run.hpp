// Starts the programs of a Kyuafile, each in an empty folder and Kyua's environment.
#pragma once

#include "formats/atf/atf_recipe.hpp"

namespace assay::atf {

// Up to its last arguments, which say what it is to do.
Command atf_command(const Test& test, const Attempt& attempt, const AtfRecipe& recipe,
                    const std::string& folder);

Verdict run_atf_entry(const Test& test, const Attempt& attempt);

}  // namespace assay::atf
