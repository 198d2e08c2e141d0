// A DDTT script needs no coverage block: its grammars are modules, and it covers what it calls.
#pragma once

#include "model/coverage.hpp"
#include "model/test.hpp"

namespace assay::ddtt {

// A $CALL claims the library's own symbol too. Throws Error if the script cannot be parsed.
coverage::Implied script_coverage(const Test& test);

}  // namespace assay::ddtt
