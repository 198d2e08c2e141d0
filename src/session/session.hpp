// One `assay run`: runs the tests, and feeds the reports and the store.
#pragma once

#include "baseline/baselines.hpp"
#include "cluster/cluster.hpp"
#include "formats/acceptance.hpp"
#include "model/run_options.hpp"
#include "report/terminal_report.hpp"
#include "session/reports.hpp"
#include "sys/job_server.hpp"
#include "trace/file_states.hpp"
#include "trace/run_traces.hpp"

namespace assay {

struct SessionTracing {
  FileStates* states = nullptr;    // null if the run is not traced
  std::vector<Untraced> untraced;  // see Tracing
  // Called before the summary. If it returns true, no report is written, since another run follows.
  std::function<bool(const RunResults&, RunTraces&, Page&)> conclude;
};

struct SessionOptions {
  RunOptions run;
  const JobServer* job_server = nullptr;
  std::optional<std::uint64_t> shuffle;  // the seed
  bool in_order = false;                 // as listed, whatever the history says
  bool fail_on_skip = false;
  Baselines::Reach reach = Baselines::Reach::some;
  std::optional<AcceptAs> accept;
  bool force = false;  // when accepting
  Retention retention;
  ReportPaths reports;
  cluster::ClusterOptions workers;
  std::optional<Shard> shard;  // that the tests are
  SessionTracing tracing;
  std::optional<std::size_t> unaffected;
  // Flags to repeat in the commands that the report suggests, each with a space before it.
  std::string rerun_flags;
  std::string accept_flags;

  // If empty, the usual one.
  std::function<std::unique_ptr<RunReport>(const TerminalOptions&)> report;
  // The exit code is the number of tests that failed or did not run, up to 255.
  bool exit_with_count = false;
};

// Returns the exit code.
int run_session(std::vector<Test> tests, const SessionOptions& options);

}  // namespace assay
