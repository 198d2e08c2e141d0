// From declared tests to entries: their properties checked, and their fixtures and order tied.
#pragma once

#include "formats/build_folder.hpp"
#include "formats/ctest/declarations.hpp"

namespace assay::ctest {

struct FolderFacts {
  std::string folder;
  std::string build_root;
  std::string config;
  std::string cmake_root;  // where that CMake keeps its manual; may be empty
  std::string timeout;     // for tests without one of their own; may be empty
  std::pair<int, int> release;
};

std::vector<BuildEntry> entries_of(Declarations declarations, const FolderFacts& facts,
                                   const Warn& warn);

}  // namespace assay::ctest
