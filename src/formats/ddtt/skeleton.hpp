// C++ to start a stub library from. It compiles, and each of its stubs fails until it is written.
#pragma once

#include "formats/ddtt/language/grammar.hpp"

namespace assay::ddtt {

// Throws Error if no function needs a stub, or if a $FUNC is no name in C++.
std::string skeleton_of(const Grammar& grammar);

}  // namespace assay::ddtt
