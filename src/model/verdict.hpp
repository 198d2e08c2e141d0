// How a test ended.
#pragma once

#include <array>
#include <optional>

#include "model/cost.hpp"
#include "model/difference.hpp"
#include "model/rare.hpp"
#include "model/test.hpp"

namespace assay {

// Stored runs hold these as numbers: add to the end only.
enum class Status { not_run, pass, fail, known_bug, skip, ignored, flaky };
enum class Cause {
  none,
  exit_code,
  signal,
  timeout,
  mismatch,
  check,
  protocol,
  known_bug_fixed,
  device,
  setup,
  kernel,
  sanitizer
};

// How a result compares with the test's earlier ones.
enum class Change { none, new_failure, old_failure, fixed, slower };

// The names that --json uses.
std::string_view name_of(Change change);
std::string_view name_of(Status status);
std::string_view name_of(Cause cause);

// The test ran, and so the status says something about it.
constexpr bool is_judged(Status status) {
  return status != Status::not_run && status != Status::skip;
}

// It fails the run.
constexpr bool is_unwell(Status status) {
  return status == Status::fail || status == Status::not_run;
}

// Some attempt failed, and that was not expected.
constexpr bool has_failed(Status status) {
  return status == Status::fail || status == Status::flaky;
}

struct Checks {
  std::uint64_t total = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t todo = 0;
  std::uint64_t todo_passed = 0;

  bool operator==(const Checks&) const = default;
};

// One member of a job.
struct Part {
  std::string name;
  Status status = Status::not_run;
  Cause cause = Cause::none;
  std::string message;
  double seconds = 0;
};

struct Trend {
  Change change = Change::none;
  std::uint64_t since = 0;      // the first run in which an old failure failed
  double usual = 0;             // the seconds that a slower test used to take
  std::uint64_t usual_kib = 0;  // the peak that a test used to have, if its memory has doubled
};

struct AttemptSpan {
  Status status = Status::not_run;
  double started = 0;
  double seconds = 0;
  std::string node;
  Cause cause = Cause::none;
};

// What few outcomes have.
struct Particulars {
  std::vector<AttemptSpan> attempts;  // empty unless there were several
  // Failures with the same `group` have the same top frames or changed lines. It may be empty.
  std::string group;
  std::string group_title;
  std::uint64_t sanitizer_reports = 0;
};

// The part of a verdict that is small enough to keep in memory for every test of a run.
struct Outcome {
  Status status = Status::not_run;
  Cause cause = Cause::none;
  std::string message;
  double seconds = 0;
  Checks checks;
  std::vector<Part> parts;
  double started = 0;  // seconds into the run
  std::size_t attempts = 1;
  std::size_t failed_attempts = 0;  // counted only if there were several
  Trend trend;
  std::string node;  // the worker that ran it; empty in a local run
  Cost cost;
  Rare<Particulars> particulars;
};

// What `accept` needs to know about an output that was compared.
struct Recording {
  std::string name;       // which of the test's outputs it is
  std::string reference;  // the file that accepting would write
  // The rest is filled in only if the comparison failed.
  std::string output;
  std::uint64_t output_size = 0;
  std::string output_fingerprint;
  std::map<std::string, std::string> fingerprints;  // of each file that the verdict rests on
};

struct Verdict {
  Outcome outcome;
  std::vector<std::string> notes;
  std::vector<Difference> differences;
  std::vector<Recording> recordings;
  std::string unacceptable;     // why `accept` must refuse, although the test ended normally
  std::string doubt;            // why it refuses unless it is forced
  bool stops_run = false;       // a bail-out
  bool spoils_retries = false;  // it changed what another attempt would be judged by
  bool broke_down = false;      // whatever its cause, some part of it crashed, hung or gave up
  bool stranded = false;        // it never began, since its machine had lost what it needs
  // What tells this failure from the test's other possible ones, for a baseline. A format adds what
  // its message and its failed checks do not show.
  Texts traits;
  std::string by_hand;  // a command line that repeats a failed test without assay; may be empty
};

// For each test of a batch. There is none for a test that is still to run.
using BatchVerdicts = std::vector<std::optional<Verdict>>;

inline BatchVerdicts same_for_all(std::size_t count, const Verdict& verdict) {
  BatchVerdicts verdicts(count, verdict);
  return verdicts;
}

// The message of a result that `run --accept` has put right.
inline constexpr std::string_view accepted_message = "accepted";

// The message of a skip that the test does not explain.
inline constexpr const char* no_skip_reason = "no reason given";

Verdict verdict_of(Status status, std::string message = {});
Verdict failure(Cause cause, std::string message);
Verdict setup_failure(const Error& error);

// Adds the verdict on one more output or member. The worse status counts, and the first failure
// gives the cause.
void add_verdict(Verdict& whole, Verdict part);

// The test did its work, and found something wrong. Only that can be a known bug.
bool is_ordinary_failure(const Verdict& verdict);

// The test failed on its comparison alone, so its output could become the reference.
bool can_accept(const Verdict& verdict);
std::string why_unacceptable(const Verdict& verdict);

// The failed comparison with the file that a difference calls `name`; null if there is none.
const Recording* recording_against(const Verdict& verdict, std::string_view name);
// That file's path; else empty.
std::string reference_called(const Verdict& verdict, std::string_view name);

struct Result {
  Test test;
  Verdict verdict;
};

// How many tests have each status.
class Tally {
 public:
  void add(Status status) { ++counts_.at(static_cast<std::size_t>(status)); }
  std::size_t operator[](Status status) const {
    return counts_.at(static_cast<std::size_t>(status));
  }
  std::size_t total() const;
  std::size_t unwell() const { return (*this)[Status::fail] + (*this)[Status::not_run]; }
  bool all_well() const { return unwell() == 0; }

 private:
  std::array<std::size_t, 7> counts_{};
};

Tally tally_of(std::span<const Outcome> outcomes);

}  // namespace assay
