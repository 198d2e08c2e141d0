// Reads the stored runs.
#pragma once

#include <set>
#include "model/history.hpp"
#include "store/database.hpp"

namespace assay {

class History {
 public:
  // Throws Error if there is none, or it cannot be read. If the project has been moved or copied
  // to `root` since a run, the paths in its results lead there.
  explicit History(std::string state_folder, std::string root = {});

  // Newest first.
  std::vector<RunInfo> runs(std::size_t most = SIZE_MAX);
  std::optional<RunInfo> run(std::uint64_t number);

  // By its number, "last", "last~N", or the start of its revision. Throws Error if there is none.
  RunInfo run_called(std::string_view name);

  // In the run's order. A test that a killed run did not finish is `not-run`.
  void for_each_result(std::uint64_t run, const std::function<void(Result)>& visit);
  RunResults load(const RunInfo& info);
  Tally tally(std::uint64_t run);

  // The tests whose id starts like this.
  std::vector<Test> tests_from(std::string_view prefix);

  // Parallel to `tests`.
  std::vector<Past> pasts_of(std::span<const Test> tests);

  // Parallel to `tests`: whether the last run that had the test ended before it got to run.
  std::vector<bool> left_undone(std::span<const Test> tests);

  // Each test that is known, with the status and the references that it last had.
  void for_each_test(const std::function<void(Result)>& visit);

  // Those whose latest verdict is a failure.
  std::vector<Test> failing_tests();
  // By their labels, those whose latest verdict is anything but a pass.
  std::map<std::string, Status> tests_not_passing();
  // For tests whose accepted output was taken back.
  void mark_failing(const std::set<std::string>& labels);

  // The latest results of a test.
  std::vector<PastResult> results_of(const Test& test, std::size_t most);

  // Up to `most` results of each test, from the run `last` back through `reach` runs.
  Recent recent(std::span<const Test> tests, std::uint64_t last, std::size_t most,
                std::size_t reach);

  // The tests that failed, or were flaky, in one of the last `runs` runs.
  std::vector<Test> unsteady_tests(std::size_t runs);

  // The revision of the latest daily run that passed; empty if none did.
  std::string last_good_daily();
  void add_daily(std::int64_t started, const std::string& revision, bool passed);

 private:
  RunInfo info_in(const SqlStatement& row) const;
  Result result_in(std::string_view bytes) const;
  std::vector<Test> tests_in(SqlStatement& query) const;

  std::string state_folder_;
  std::string root_;
  Database database_;
};

}  // namespace assay
