// The baselines of a run's tests, and what they say of each.
#pragma once

#include <span>

#include "baseline/baseline_file.hpp"

namespace assay {

class Baselines {
 public:
  struct Known {
    const BaselineLine* line = nullptr;  // null if the test has none
    std::string place;                   // "FILE:LINE"
  };

  Baselines() = default;
  // Reads those that the tests' settings name. Throws Error if one is damaged.
  Baselines(std::span<const Test> tests, const Warn& warn);

  Known about(const Test& test) const;

  // What of the project's tests a run has.
  enum class Reach { some, whole_files, all };
  // A message for each line whose test is gone, as far as such a run can tell.
  Texts gone(std::span<const Test> tests, Reach reach) const;

 private:
  std::map<std::string, BaselineFile> files_;  // by path
};

}  // namespace assay
