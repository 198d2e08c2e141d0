// Runs one Meson test, and judges it as `meson test` does.
#pragma once

#include "formats/format.hpp"
#include "formats/meson/meson_recipe.hpp"
#include "sys/command.hpp"

namespace assay::meson {

Command meson_command(const Test& test, const MesonRecipe& recipe, const Attempt& attempt);

std::optional<CaseProgram> meson_program(const Test& test, const Attempt& attempt);
Verdict run_meson_entry(const Test& given, const Attempt& attempt);

}  // namespace assay::meson
