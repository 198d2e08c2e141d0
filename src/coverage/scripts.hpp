// A DDTT script needs no coverage block: its grammars are modules, and it covers what it calls.
#pragma once

#include "coverage/claims.hpp"
#include "coverage/exports.hpp"

namespace assay::coverage {

struct ScriptCoverage {
  std::vector<Export> functions;  // of all its grammars
  std::vector<ApiClaim> calls;    // with the library's own symbol too, for a $CALL
};

// Empty for a test of another format. Throws Error if the script cannot be parsed.
ScriptCoverage script_coverage(const Test& test);

}  // namespace assay::coverage
