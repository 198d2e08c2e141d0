// Finds the cases that caused the sanitizers' reports of a process that they shared.
#pragma once

#include <functional>
#include <map>

#include "diagnosis/sanitizer_scan.hpp"

namespace assay {

// A report does not say whose it is, and UBSan reports each place only once in a process. So the
// cases run again by halves, until those are left that cause a report alone.
class ReportOwners {
 public:
  using Group = std::vector<std::size_t>;

  struct Owned {
    SanitizerReports reports;
    std::size_t among = 1;  // above 1, it is only the likeliest of so many cases
  };

  // For a process of the cases in `group`. `settled` are those of them that do not run again
  // anyway.
  void note(Group group, SanitizerReports reports, Group settled);

  // `run` gives the reports of one more process of some cases, or nothing if the time is up.
  using Rerun = std::function<std::optional<SanitizerReports>(const Group&)>;
  std::map<std::size_t, Owned> find(const Rerun& run) &&;

 private:
  struct Shared {
    Group group;
    SanitizerReports reports;
    Group settled;
  };

  void narrow(const Group& group, SanitizerReports reports, const Rerun& run);
  void try_out(const Group& group, const Rerun& run);
  void give_rest(const Group& group, std::size_t likeliest, SanitizerReports reports);

  std::vector<Shared> shared_;
  std::map<std::size_t, Owned> owned_;
};

}  // namespace assay
