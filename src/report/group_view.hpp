// Shows failures that are alike once, with their names.
#pragma once

#include <map>

#include "model/verdict.hpp"
#include "report/page.hpp"

namespace assay {

// Remembers the first failure of each group.
class GroupFolder {
 public:
  // If a failure like this one has been shown, it draws this one in a line, and returns true.
  bool draws_briefly(Page& page, const Test& test, const Verdict& verdict);

 private:
  std::map<std::string, std::string> firsts_;  // from a group to a label
};

// "3 tests fail alike: TITLE", and their names.
void draw_group(Page& page, std::string_view title, std::span<const Test* const> tests,
                std::size_t most_names);

// Each group of several failures, the largest last. `outcomes` runs parallel to `tests`.
void draw_groups(Page& page, std::span<const Test> tests, std::span<const Outcome> outcomes);

}  // namespace assay
