// What a tree holds that could be run as tests.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "init/pairs.hpp"
#include "model/text.hpp"
#include "suite/build_search.hpp"

namespace assay::init {

struct Found {
  std::vector<std::string> globs;  // from the root
  std::size_t count = 0;
  bool may_be_foreign = true;  // all of them; see Format::may_be_foreign()
};

struct Findings {
  std::string root;
  std::map<std::string, Found> by_format;  // the tests that need no settings
  std::vector<Pairs> pairs;
  std::vector<FoundBuild> builds;
};

Findings findings_in(const std::string& root, const Warn& warn);

}  // namespace assay::init
