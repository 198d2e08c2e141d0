// From the files in which Meson keeps its tests to entries. `meson introspect` leaves out too much.
#pragma once

#include "formats/build_folder.hpp"
#include "formats/meson/meson_recipe.hpp"
#include "formats/meson/pickle.hpp"

namespace assay::meson {

struct MesonFacts {
  std::string folder;
  Release release = 0;
  std::string project;
  std::map<std::string, Texts> target_files;  // by a target's id
  const PickleValue* setups = nullptr;        // by PROJECT:NAME; null if no test setup applies
  std::string setup;                          // NAME or PROJECT:NAME
};

// `tests` is the list in meson_test_setup.dat. Throws Error if it is not as expected.
std::vector<BuildEntry> entries_of(const PickleValue& tests, const MesonFacts& facts,
                                   const Warn& warn);

}  // namespace assay::meson
