// Runs the daily tester's stages in a copy of the sources.
#pragma once

#include <stop_token>

#include "revisions/daily/night.hpp"

namespace assay::daily {

struct Workplace {
  const DailySettings& settings;
  std::string folder;  // where the stages start, within a copy
  std::string state_folder;
  std::stop_token stop;
};

// Adds a result for each stage to a night whose export has been tried.
void run_stages(const Workplace& place, const std::string& copy, Night& night);

// Looks for the commit behind the first stage that failed, or behind its first new failure.
void bisect_night(const Workplace& place, const std::string& repository, Night& night);

}  // namespace assay::daily
