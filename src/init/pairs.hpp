// Finds files that each lie beside their expected output, such as X.awk and X.ok.
#pragma once

#include "formats/format.hpp"

namespace assay::init {

// By name, with the format that claims each. That is null for a file that is no test.
using FolderFiles = std::map<std::string, const Format*>;

struct Pairs {
  std::string folder;  // from the root
  std::string extension;
  std::string reference_extension;  // follows the stem: ".ok", or ".awk.ok"
  std::size_t count = 0;
  std::vector<std::string> unpaired;  // names with that extension too
  bool have_input = false;            // some also lie beside X.in
  bool run_themselves = true;         // all have a #! line
  bool likely = true;                 // they are tests, so that it is safe to run them unasked
};

// The kind of pair that the folder most plainly has. `folder` is from the root.
std::optional<Pairs> pairs_in(const std::string& root, const std::string& folder,
                              const FolderFiles& files);

}  // namespace assay::init
