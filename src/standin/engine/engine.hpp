// `assay engine`: board tests, with the Test Engine's flags, report and exit code.
#pragma once

#include "session/reports.hpp"
#include "suite/project.hpp"

namespace assay::engine {

struct EngineOptions {
  std::vector<std::string> cases;
  std::vector<std::string> folders;
  std::vector<std::string> suites;
  std::map<std::string_view, std::vector<std::string>> marks;  // by board::CaseMarks::keys
  Layer settings;
  bool colour = true;
  std::string state_folder;
  ReportPaths reports;
  std::string accept_flags;  // see SessionOptions
};

// Returns the exit code.
int run(const EngineOptions& options);

// For finding boards outside any suite: `flags`, and the USB ids of all the project's suites.
Settings lone_settings(const Project& project, const Layer& flags);

}  // namespace assay::engine
