// How a test ended.
#pragma once

#include <array>
#include <optional>

#include "model/difference.hpp"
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
  setup
};

// The names that --json uses.
std::string_view name_of(Status status);
std::string_view name_of(Cause cause);

struct Checks {
  std::uint64_t total = 0;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::uint64_t todo = 0;
  std::uint64_t todo_passed = 0;

  bool operator==(const Checks&) const = default;
};

// The part of a verdict that is small enough to keep in memory for every test of a run.
struct Outcome {
  Status status = Status::not_run;
  Cause cause = Cause::none;
  std::string message;
  double seconds = 0;
  Checks checks;
};

// What `accept` needs to know about a test that ended normally and was compared.
struct Recording {
  std::string reference;  // the file that accepting would write
  // The rest is filled in only if the comparison failed.
  std::string output;
  std::uint64_t output_size = 0;
  bool cut_short = false;
  std::map<std::string, std::string> fingerprints;  // of each file that the verdict rests on
};

struct Verdict {
  Outcome outcome;
  std::vector<std::string> notes;
  std::vector<Difference> differences;
  std::optional<Recording> recording;
  bool stops_run = false;  // a bail-out
};

Verdict verdict_of(Status status, std::string message = {});
Verdict failure(Cause cause, std::string message);
Verdict setup_failure(const Error& error);

// The test failed on its comparison alone, so its output could become the reference.
bool can_accept(const Verdict& verdict);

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
  bool all_well() const { return (*this)[Status::fail] + (*this)[Status::not_run] == 0; }

 private:
  std::array<std::size_t, 7> counts_{};
};

Tally tally_of(std::span<const Outcome> outcomes);

}  // namespace assay
