// The cases of a `serial` program share one process, so each may rely on those before it.
#pragma once

#include "model/test.hpp"

namespace assay {

// Its ProgramCase::family; 0 if it is no such case.
std::size_t serial_family_of(const Test& test);

// Chooses those that share a process with a chosen one. `chosen` runs parallel to `tests`.
void choose_serial_families(std::span<const Test> tests, std::vector<bool>& chosen);

}  // namespace assay
