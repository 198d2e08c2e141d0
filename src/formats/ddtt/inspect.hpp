// Looks at a script or a grammar without running it.
#pragma once

#include <stop_token>

#include "formats/ddtt/language/script.hpp"
#include "model/test.hpp"

namespace assay::ddtt {

// These read with the test's library path and environment, load no library, and throw Error.
Script script_of(const Test& test);
Grammar grammar_of(const Test& test);
std::set<std::string> files_of(const Test& test);  // the script and all that it imports

// What would stop a script from starting, or any function of a grammar from being called.
std::vector<Diagnostic> problems_of(const Test& test, std::stop_token stop);

}  // namespace assay::ddtt
