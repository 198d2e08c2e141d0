// Where a report for machines goes: a file that appears whole, or standard output for "-".
#pragma once

#include <string>

namespace assay {

// Throws Error now if the report could not be written later.
void check_report_path(const std::string& path);

// A regular file is there already, and is not one of assay's own streams.
bool names_plain_file(const std::string& path);
bool holds_report(const std::string& file);

// Takes away an earlier run's report, so that nobody mistakes it for that of a run that never gets
// to write one. A file that is no report stays.
void discard_report(const std::string& path);

void write_report(const std::string& path, std::string_view text);

}  // namespace assay
