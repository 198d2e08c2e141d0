// Gathers what a test's processes show beside their results, and adds that to its verdict.
#pragma once

#include <mutex>

#include "diagnosis/sanitizer_scan.hpp"
#include "model/verdict.hpp"
#include "sys/process.hpp"
#include "sys/usage.hpp"

namespace assay {

struct Observations {
  Cost cost;
  int exit_code = 0;               // the highest
  int signal = 0;                  // that ended a process, or that its exit code stands for
  bool kernel_has_killed = false;  // some process of the machine, for lack of memory
  std::vector<Difference> hang;
  SanitizerReports reports;
};

// Any thread may tell it.
class Witness {
 public:
  void saw(const Ending& ending);
  void saw(SanitizerReports reports);
  void saw_hang(std::vector<Difference> hang);

  // Once the processes have ended. `failed` says whether the causes of a failure are wanted.
  Observations take(bool failed);

 private:
  std::mutex mutex_;
  std::uint64_t kills_before_ = kills_for_memory(1);
  Observations seen_;
};

// Where the sources of a test's programs are sought.
Texts source_places(const Test& test);

// The end of the whole that an excerpt is from, as far as that is worth searching.
std::string end_of_output(const Excerpt& excerpt);

// Before any output, which is long.
void add_evidence(Verdict& verdict, std::vector<Difference> evidence);

// Adds the cost, and to a failure how it hung, or that it was killed for memory.
void add_observations(Verdict& verdict, const Observations& seen);

// With `fails`, no verdict stays a pass, a skip or a known bug.
void add_reports(Verdict& verdict, SanitizerReports reports, const Texts& places, bool fails);

// Whether its message, or what a shell or a harness has printed, says that a program crashed.
bool tells_of_crash(const Verdict& verdict);

}  // namespace assay
