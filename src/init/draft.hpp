// A commented assay.toml for what a tree holds.
#pragma once

#include "init/findings.hpp"

namespace assay::init {

struct Draft {
  std::string text;
  std::vector<std::string> summary;  // a line for each suite, and the next step
};

Draft draft_for(const Findings& findings);

}  // namespace assay::init
