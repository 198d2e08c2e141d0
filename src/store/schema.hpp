// The history's file, and the numbered schemas in schema/ that lead to the present one.
#pragma once

#include "store/database.hpp"

namespace assay {

std::string history_file(const std::string& state_folder);

// Makes or migrates it as needed. One from a newer assay, or from another program, is left
// untouched: that throws StoreError.
Database open_history(const std::string& state_folder);

// Renames a damaged file, so that the next run starts a new one. Returns its new path.
std::string set_history_aside(const std::string& state_folder);

}  // namespace assay
