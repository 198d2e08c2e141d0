// The git or Subversion working copy that a folder lies in.
#pragma once

#include "model/history.hpp"
#include "sys/command.hpp"

namespace assay {

struct Checkout {
  std::string top;  // absolute
  bool subversion = false;
};

std::optional<Checkout> checkout_of(const std::string& folder);

// These never ask a question, and heed no variable that a git hook sets to name its repository.
Command git(const std::string& folder, std::vector<std::string> arguments);
Command svn(const std::string& folder, std::vector<std::string> arguments);
EnvChanges outside_git_hook();

// $ASSAY_REVISION, else that of the folder's working copy. It never throws.
Revision revision_of(const std::string& folder);

// The whole hash of a commit; empty if there is no such commit.
std::string commit_called(const std::string& folder, const std::string& name);

// The same, but that throws Error.
std::string required_commit(const std::string& folder, const std::string& name);

// The absolute paths of all that differs from the revision, or is new and not ignored. An empty
// `since` is the revision that is checked out.
std::vector<std::string> changed_files(const Checkout& checkout, const std::string& since);

}  // namespace assay
