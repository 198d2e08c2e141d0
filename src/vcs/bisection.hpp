// Drives `git bisect` in a clone, so that the repository and its working copy are never touched.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/text.hpp"

namespace assay {

struct Commit {
  std::string hash;
  std::string subject;
};

struct Finding {
  enum class Kind { good, bad, skip };
  Kind kind = Kind::skip;
  std::string reason;
};

// As `git bisect` has them.
const char* name_of(Finding::Kind kind);

struct Bisection {
  std::string repository;
  std::string good;  // hashes
  std::string bad;
  // Gets a clean working copy of one commit. The bad one comes first, and then the good one.
  std::function<Finding(const std::string& folder)> judge;
  std::function<void(const Commit&, const Finding&)> tell;
};

// The first bad commit; several, if skipped ones hide which it is. Throws Error if the bad commit
// is not found bad, or the good one not good.
std::vector<Commit> first_bad_commits(const Bisection& bisection);

}  // namespace assay
