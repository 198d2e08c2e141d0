// What one daily run found, and the mail that tells it.
#pragma once

#include "model/history.hpp"
#include "revisions/daily/mail.hpp"
#include "vcs/bisection.hpp"

namespace assay::daily {

struct StageResult {
  std::string name;
  Status status = Status::not_run;
  std::string message;
  double seconds = 0;
  Excerpt log;     // if it failed
  RunResults run;  // of its tests
};

struct Night {
  std::string project;
  std::int64_t started = 0;
  std::string source;
  Revision revision;
  Revision last_good;
  std::string log_folder;
  std::vector<RunInfo> runs;        // all that the history holds
  std::vector<StageResult> stages;  // the export comes first
  std::string bisected;             // what was bisected for; empty if nothing
  std::vector<Commit> suspects;
  std::string bisect_problem;

  bool passed() const;
};

Mail mail_about(const Night& night);

}  // namespace assay::daily
