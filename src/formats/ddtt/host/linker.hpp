// Loads the library that a function names, and finds its symbol. Libraries are never unloaded.
#pragma once

#include "formats/ddtt/host/foreign_call.hpp"
#include "formats/ddtt/language/search.hpp"

namespace assay::ddtt {

// Throws Error, which says where it looked. Warns if what it found may not be what was meant.
Callable link(const Function& function, const Search& search, const Warn& warn);

}  // namespace assay::ddtt
