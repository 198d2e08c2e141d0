// A process has one library of each name. So one that the host has brought for itself can stand in
// for one that a script means to test.
#pragma once

#include <link.h>

#include <string>

#include "model/text.hpp"

namespace assay::ddtt {

// For a library that has just been loaded, and those that came with it. If the RUNPATH of one of
// them leads to a file that the host's own copy shadows, this says so. Else it is empty.
std::string shadowed_dependency(const link_map& library);

// Warns if the symbol lies in a library that assay's archive carries.
void warn_if_carried(void* symbol, const Warn& warn);

}  // namespace assay::ddtt
