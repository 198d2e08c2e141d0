// From what make has said of each folder to entries.
#pragma once

#include "formats/automake/automake_recipe.hpp"
#include "formats/build_folder.hpp"

namespace assay::automake {

// Throws Error for a harness that assay cannot read.
std::vector<BuildEntry> entries_of(std::span<const MakeFolder> folders, const std::string& top,
                                   const Warn& warn);

}  // namespace assay::automake
