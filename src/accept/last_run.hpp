// The stored results that `accept` and `review` work on.
#pragma once

#include "model/verdict.hpp"

namespace assay {

struct LastRunQuery {
  std::string state_folder;
  std::vector<std::string> paths;
  std::string variant;
};

struct LastRun {
  std::string state_folder;
  std::vector<Result> results;          // also those that the query did not ask for
  std::vector<const Result*> asked;     // those that it did
  std::vector<const Result*> failures;  // of those, by stage and id
};

// With no paths, the last run; for a path, the last run that had a test there. With a variant, only
// its results; if that run used no variant, they are taken to be this one's.
LastRun load_last_run(const LastRunQuery& query);

}  // namespace assay
