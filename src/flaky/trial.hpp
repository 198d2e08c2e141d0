// One experiment on a flaky test: it runs alone, after some other tests, or beside them.
#pragma once

#include <functional>

#include "impact/clashes.hpp"

namespace assay {

// Tests are known by their places in one list.
struct Trial {
  enum class Company { none, before, beside };
  Company company = Company::none;
  std::vector<std::size_t> others;  // in the order in which they start
  bool is_staggered = false;        // they start as far apart as they did when it failed
};

struct TrialResult {
  bool failed = false;
  std::vector<SharedFile> shared;
  bool has_overlapped = false;
};

using TrialRunner = std::function<TrialResult(const Trial&)>;

// No more of them run at once.
inline constexpr std::size_t most_beside = 15;

}  // namespace assay
