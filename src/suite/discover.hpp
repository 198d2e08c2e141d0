// Finds the tests that a command line selects.
#pragma once

#include "suite/project.hpp"

namespace assay {

struct Selection {
  std::vector<std::string> paths;
  std::vector<std::string> suites;  // any of them
  std::vector<std::string> tags;    // any of them
  std::string filter;               // a regex, found anywhere in the id
  std::string format;               // for a named file, its format; elsewhere, the only one wanted
  std::vector<std::string> variants;  // each test once for each
  Layer flags;                        // the strongest settings
  std::string state_folder;           // never searched
  bool names_only = false;            // the tests' own files need not be read for their settings
  Warn warn;
};

// By path, line, suite and variant, with the earlier stages that they need. Throws Error if a path
// or a suite's glob yields none.
std::vector<Test> discover(const Project& project, const Selection& selection);

}  // namespace assay
