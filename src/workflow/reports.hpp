// The reports on a run that go to files.
#pragma once

#include "model/history.hpp"

namespace assay {

// Each is a path, "-" or empty.
struct ReportPaths {
  std::string json;

  std::vector<std::string> given() const;
  bool take_standard_output() const;
};

// Throws Error now if one could not be written later.
void check_reports(const ReportPaths& paths);

void write_reports(const ReportPaths& paths, const Run& run);

}  // namespace assay
