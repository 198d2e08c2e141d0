// One test's edits, written out in full but not yet in place.
#pragma once

#include "formats/acceptance.hpp"

namespace assay {

struct FileEdit {
  std::string path;   // as the test knows it
  std::string place;  // the name that is replaced or removed, once links are followed
  std::shared_ptr<const Content> content;  // null if it is removed
};

struct Plan {
  std::vector<FileEdit> edits;   // none if the test is already accepted
  Status status = Status::pass;  // of the test afterwards
  bool empty_output = false;
  Preview preview;  // the files with these edits
};

// The name that a write to one of this output's files replaces. A link is followed, unless that
// would change another variant's file, or it leads to /dev/null. Throws Error for a device.
std::string place_to_write(const std::string& path, const Expectation& expectation);

// Throws Error unless the test would be well afterwards.
Plan plan_edits(const Result& result, AcceptAs as);

// Throws Error if a file that the edits rest on is no longer as it was in the run.
void require_unchanged(const Result& result, const Plan& plan);

// How a failed output would be judged after some edits.
Outcome outcome_under(const Preview& preview, const Test& test, const Recording& recording);

// "updated", "would create".
std::string_view verb_for(const FileEdit& edit, bool existed, bool dry_run);

}  // namespace assay
