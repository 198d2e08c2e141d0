// What assay remembers of runs and of each test, and what follows from it.
#pragma once

#include "model/verdict.hpp"

namespace assay {

struct Revision {
  std::string name;     // a git hash, or "r123" in Subversion; empty if unknown
  bool edited = false;  // tracked files differed from it
};

// "1a2b3c4d5e", "r123 with edits"; empty if unknown.
std::string to_string(const Revision& revision);

// Stored as numbers: add to the end only.
enum class RunState { running, complete, interrupted, incomplete };
std::string_view name_of(RunState state);

struct RunInfo {
  std::uint64_t number = 0;  // 0 if it is not stored
  std::int64_t started = 0;  // Unix time
  double seconds = 0;
  Revision revision;
  std::string command;
  RunState state = RunState::running;
  std::optional<std::size_t> unaffected;  // under --affected, how many tests were left out
};

// How many of the latest runs keep their results, and how many their outputs too.
struct Retention {
  std::size_t runs = 500;
  std::size_t outputs = 10;
};

struct RunSummary {
  RunInfo info;
  Tally tally;
};

// One of the parts that --shard divides a selection into.
struct Shard {
  std::size_t number = 0;  // from 1
  std::size_t count = 0;
  std::size_t total = 0;            // of the tests in all of them
  std::string plan;                 // the same for shards that divided the same tests the same way
  std::vector<std::size_t> places;  // of its tests among all
};

struct RunResults {
  RunInfo info;
  std::vector<Test> tests;
  std::vector<Outcome> outcomes;  // parallel to `tests`
  // By index, the whole verdicts that have notes or differences, if they were kept.
  std::map<std::size_t, Verdict> details;
  std::optional<Shard> shard;

  void add(Result result);
  void keep_details(std::size_t index, const Verdict& whole);
  Verdict verdict(std::size_t index) const;
};

// A test of either of two runs. It points into them.
struct Pairing {
  const Test* test = nullptr;
  const Outcome* before = nullptr;  // null if that run did not have it
  const Outcome* after = nullptr;
  std::string_view change;  // broken, fixed, changed, slower, faster, added or removed; else empty
};
std::vector<Pairing> pair_up(const RunResults& before, const RunResults& after);

// What the runs so far say about a test. Those in which it did not run, or was skipped, do not
// count.
struct Past {
  Status status = Status::not_run;  // the latest; `not_run` if there is none
  std::uint64_t failing_since = 0;  // the first run of an unbroken series of failures
  double seconds = 0;               // how long it usually takes to pass; 0 if unknown
  std::string good_revision;        // the last at which it passed without edits
  std::uint64_t peak_kib = 0;       // how much memory it usually takes to pass; 0 if unknown
};

Trend trend_of(const Past& past, const Outcome& outcome);
Past past_after(Past past, const Outcome& outcome, const RunInfo& run);

// One result of a test, with its run.
struct PastResult {
  RunInfo run;
  Outcome outcome;
};

// The latest results of many tests, in brief.
struct Recent {
  struct Mark {
    std::size_t run = 0;  // an index of `runs`
    Status status = Status::not_run;
    double seconds = 0;
    Cost cost;
  };

  std::vector<RunInfo> runs;             // newest first
  std::vector<std::vector<Mark>> marks;  // for each test, newest first
};

struct TestHistory {
  Test test;
  std::vector<PastResult> results;  // newest first
};

// Evidence that a test's verdict does not follow from the code.
struct Flakiness {
  std::size_t runs = 0;
  std::size_t mixed = 0;  // runs in which it both failed and passed
  std::size_t flips = 0;  // changes of verdict between runs of one revision, without edits
  std::uint64_t last_seen = 0;

  // One flip may be a stale build, or a reference that was not yet there.
  bool flaky() const { return mixed != 0 || flips > 1; }
};
Flakiness flakiness_of(std::span<const PastResult> results);

}  // namespace assay
