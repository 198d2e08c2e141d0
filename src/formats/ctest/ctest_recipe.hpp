// All that decides how one CTest test is run and judged.
#pragma once

#include "formats/recipe.hpp"

namespace assay::ctest {

struct CtestRecipe {
  Texts command;
  std::string cwd;
  std::string config;      // may be empty
  std::string build_root;  // the folder of CMakeCache.txt
  EnvChanges folder_env;   // what ctest and the folder's own files set
  // Those properties that are read when the test runs, by name. A list has one text for each item.
  std::map<std::string, Texts, std::less<>> properties;
  // Before CMake 4.4, adding to a variable that a modification has unset brings back its old value.
  bool unset_is_final = false;
  std::string resource_file;
  std::string problem;  // why assay cannot judge it

  const Texts& list(std::string_view name) const {
    static const Texts none;
    const auto found = properties.find(name);
    return found != properties.end() ? found->second : none;
  }

  // Empty if it is not set.
  std::string value(std::string_view name) const {
    return list(name).empty() ? "" : list(name).back();
  }
};

ASSAY_FIELDS(CtestRecipe, command, cwd, config, build_root, folder_env, properties, unset_is_final,
             resource_file, problem)

}  // namespace assay::ctest
