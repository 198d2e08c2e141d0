// From an address in a process to its function, file and line.
#pragma once

#include "diagnosis/libdw.hpp"
#include "model/difference.hpp"

namespace assay {

// Adds one frame, and one more for each function that is inlined there. The frame has no module if
// the address lies in no file.
void add_frames_at(Dwfl* process, Dwarf_Addr address, std::vector<Frame>& frames);

}  // namespace assay
