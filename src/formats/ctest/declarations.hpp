// The tests that a folder's CTestTestfile.cmake and the files below it declare.
#pragma once

#include "formats/ctest/ctest_recipe.hpp"

namespace assay::ctest {

struct DeclaredTest {
  std::string name;
  std::string folder;  // of the file that declares it
  CtestRecipe recipe;  // so far its command, and all of its properties
};

struct Declarations {
  std::vector<DeclaredTest> tests;
  EnvChanges env;
  std::string resource_file;
  // Of CTestCustom.cmake.
  Texts commands_before;
  Texts commands_after;
};

// `records` is what recorder.cmake wrote, and `listing` is ctest's JSON, which may be empty.
Declarations parse_declarations(std::string_view records, std::string_view listing);

// Has `ctest` read the folder's files. `config` may be empty.
Declarations read_declarations(const std::string& ctest, const std::string& folder,
                               const std::string& config);

}  // namespace assay::ctest
