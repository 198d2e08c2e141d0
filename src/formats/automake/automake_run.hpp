// Runs one Automake test, and judges it as `make check` does.
#pragma once

#include "formats/automake/automake_recipe.hpp"
#include "formats/format.hpp"

namespace assay::automake {

// Much as one would start it by hand.
std::string describe_automake_entry(const Test& test);

// Without its driver.
Command automake_by_hand(const Test& test, const Attempt& attempt);

std::optional<CaseProgram> automake_program(const Test& test, const Attempt& attempt);
Verdict run_automake_entry(const Test& given, const Attempt& attempt);

}  // namespace assay::automake
