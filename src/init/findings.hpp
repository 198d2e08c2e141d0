// What a tree holds that could be run as tests.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/text.hpp"

namespace assay::init {

struct Found {
  std::vector<std::string> globs;  // from the root
  std::size_t count = 0;
};

// Files in one folder that each lie beside an expected output: X.awk and X.ok.
struct Pairs {
  std::string folder;  // from the root
  std::string extension;
  std::string reference_extension;
  std::size_t count = 0;
  std::vector<std::string> unpaired;  // names with that extension too
  bool have_input = false;            // some also lie beside X.in
  bool run_themselves = true;         // all have a #! line
};

struct Findings {
  std::string root;
  std::map<std::string, Found> by_format;  // the tests that need no settings
  std::vector<Pairs> pairs;
};

Findings findings_in(const std::string& root, const Warn& warn);

}  // namespace assay::init
