// Finds the tests that a command line selects.
#pragma once

#include "suite/project.hpp"

namespace assay {

class BuildFolders;

struct Selection {
  std::vector<std::string> paths;
  // Under --failed, the stored failures. Those that a search would leave out count as named: the
  // cases of programs and of split entries, and hidden ones.
  std::vector<Test> failures;
  std::vector<std::string> suites;  // any of them
  std::vector<std::string> tags;    // any of them
  std::string filter;               // a regex, found anywhere in the id
  std::string format;               // for a named file, its format; elsewhere, the only one wanted
  std::vector<std::string> variants;  // each test once for each
  Layer flags;                        // the strongest settings
  std::string state_folder;           // never searched
  std::size_t jobs = 0;               // programs to list at once, if that is more than the cores
  bool names_only = false;            // the tests' own files need not be read for their settings
  bool files_only = false;            // no build folder is read
  bool boots_unnamed = false;  // a guest is booted for its suites even if no path names its kernel
  BuildFolders* build_folders = nullptr;  // if given, it keeps those that are read
  Warn warn;
  Warn note;
};

class NoTestsFound : public Error {
 public:
  using Error::Error;
};

// By path, line, suite and variant, with their prerequisites. Throws Error if a path
// or a suite's glob yields none.
std::vector<Test> discover(const Project& project, const Selection& selection);

}  // namespace assay
