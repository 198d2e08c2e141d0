// Runs some cases of a program in one process, and says what that proves.
#pragma once

#include <set>

#include "cases/framework.hpp"
#include "diagnosis/sanitizer_scan.hpp"

namespace assay {

// What all processes of a batch share.
struct CaseJob {
  const Framework& framework;
  const Test& test;  // for its settings
  const Attempt& attempt;
  CaseProgram program;
  std::function<void(const ProgramCase&)>
      on_running;             // told of a case that takes a while; may be empty
  std::size_t processes = 0;  // so far
};

struct ProcessResult {
  struct OfCase {
    bool started = false;
    bool is_first = false;           // no other case ran before it
    std::optional<Verdict> verdict;  // none if it did not start, or if its record is lost
  };
  std::vector<OfCase> cases;

  std::optional<std::size_t> ended_in;  // the case during which the process ended
  std::optional<Verdict> outside;       // a failure that belongs to no case
  bool stopped = false;
  bool showed_progress = false;  // while it ran, and not only in a report at its end
  bool exited_badly = false;     // if a case failed, that may hide a failure outside

  bool has_mixed_output = false;  // it is not known which case printed what
  SanitizerReports reports;       // it is not known which case caused which
  // Names that it printed the start of, though they were not asked for.
  std::set<std::string, std::less<>> strangers;
};

ProcessResult run_case_process(CaseJob& job, std::span<const ProgramCase* const> cases);

// The same for one case, with a plain report.
ProcessResult run_case_plainly(CaseJob& job, const ProgramCase& own);

// The names of the cases that pass when the program is started without a selection.
std::set<std::string, std::less<>> passing_in_whole_run(CaseJob& job, double most_seconds);

}  // namespace assay
