// `assay bisect`: finds the commit at which a test began to fail.
#pragma once

#include <stop_token>

#include "formats/build_folder.hpp"
#include "model/verdict.hpp"
#include "report/page.hpp"
#include "sys/process.hpp"
#include "vcs/bisection.hpp"

namespace assay {

// Judges revisions by one test, which another assay runs in the working copy.
class TestJudge {
 public:
  explicit TestJudge(std::string label) : label_(std::move(label)) {}

  // `run` has the arguments for `assay run`.
  Finding judge(Command run, const Limits& limits);

 private:
  std::string label_;
  // A test that cannot start says nothing about a revision, unless that is the failure sought.
  std::optional<Cause> sought_;
};

struct BisectOptions {
  std::string good;  // empty: where the test last passed
  std::string bad = "HEAD";
  // With the paths of the working copy. If it has no arguments, only a build folder is built.
  Command build;
  const BuildFolder* folder = nullptr;  // the test's, if it has one
  double build_timeout = 3600;
  std::vector<std::string> kept;  // paths that every revision gets as they are now
  std::vector<std::string> run_flags;
  std::string state_folder;
};

// Returns the exit code.
int bisect(const Test& test, const BisectOptions& options, Page& page);

// "first bad commit: HASH SUBJECT", or the commits that it may be.
void draw_suspects(Page& page, std::span<const Commit> suspects);

}  // namespace assay
