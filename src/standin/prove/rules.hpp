// Which tests may run together, from --rules or from testrules.yml.
#pragma once

#include "model/test.hpp"

namespace assay::prove {

struct ScheduledFile {
  std::string name;
  Needs needs;
};

// In the order of the rules. Tests that no rule names run last, one at a time.
std::vector<ScheduledFile> schedule(std::vector<std::string> tests,
                                    std::span<const std::string> rule_flags);

}  // namespace assay::prove
