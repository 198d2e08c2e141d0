// The reports on a whole run that are not for the terminal.
#pragma once

#include "accept/offer.hpp"
#include "model/history.hpp"
#include "report/run_report.hpp"

namespace assay {

struct ReportPaths {
  // Each is a path, "-" or empty.
  std::string json;
  std::string junit;
  std::string tap;
  std::string events;                // written as the run goes, by an EventLog
  std::string html;                  // a folder
  std::vector<std::string> exports;  // export lists, for the page's API coverage

  std::vector<std::string> given() const;
  int terminal_fd() const;  // standard error, if one of them takes standard output
  bool need_details() const;
};

// Each of the flags has a space before it. Without `accept_flags`, nothing can be accepted.
NextSteps next_steps(std::shared_ptr<AcceptOffers> offers, std::string rerun_flags,
                     std::optional<std::string> accept_flags);
// The same for a run that has ended.
NextSteps next_steps(const RunResults& run, const std::string& state_folder,
                     std::string rerun_flags, std::optional<std::string> accept_flags);

// Throws Error now if one could not be written later.
void check_reports(const ReportPaths& paths);

// Also the annotations, under GitHub Actions. If one fails, the others are still written.
void write_reports(const ReportPaths& paths, const RunResults& run, const std::string& state_folder,
                   const NextSteps& next);

}  // namespace assay
