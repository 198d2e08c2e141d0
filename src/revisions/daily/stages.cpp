#include "revisions/daily/stages.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/summary_view.hpp"
#include "revisions/bisect.hpp"
#include "revisions/logged_command.hpp"
#include "store/history.hpp"
#include "store/state_folder.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"
#include "vcs/checkout.hpp"

namespace assay::daily {
namespace {

// For a stage of tests, the arguments are only those of `assay run`.
Command stage_command(const Workplace& place, const DailyStage& stage, const std::string& copy) {
  Command command{stage.tests.value_or(stage.command.words), absolute_path(place.folder, copy),
                  outside_git_hook()};
  if (stage.command.shell) command.argv.insert(command.argv.begin(), {"/bin/sh", "-c"});
  command.env["PWD"] = command.cwd;
  command.env[place.settings.mail.password_env] = std::nullopt;
  return command;
}

std::uint64_t latest_run(const std::string& state_folder) {
  const std::vector<std::uint64_t> runs = runs_with_outputs(state_folder);
  return runs.empty() ? 0 : runs.front();
}

// Empty if no run was stored, or if the store cannot be read.
RunResults run_after(std::uint64_t before, const std::string& state_folder) try {
  const std::uint64_t number = latest_run(state_folder);
  if (number == before) return {};
  History history(state_folder);
  return history.load(history.run_called(std::to_string(number)));
} catch (const Error& error) {
  warn(error.what());
  return {};
}

StageResult run_stage(const Workplace& place, const DailyStage& stage, const std::string& copy,
                      const Night& night) {
  Command command = stage_command(place, stage, copy);
  command.env["ASSAY_REVISION"] = night.revision.name;
  if (stage.tests)
    command.argv.insert(command.argv.begin(),
                        {own_program(), "run", "--state-dir", place.state_folder});
  const std::uint64_t before = latest_run(place.state_folder);
  const double start = run_time();
  const auto failure = run_logged(command, join(night.log_folder, stage.name + ".log"),
                                  {.timeout = stage.timeout, .stop = place.stop});
  StageResult result{stage.name, Status::pass, "", run_time() - start};
  if (failure) result = {stage.name, Status::fail, failure->reason, result.seconds, failure->log};
  if (stage.tests) result.run = run_after(before, place.state_folder);
  if (result.run.info.state == RunState::complete)
    result.message = totals_text(tally_of(result.run.outcomes));
  // `assay run` also exits with 0 when it has tested nothing.
  if (stage.tests && !failure &&
      std::ranges::none_of(result.run.outcomes, is_judged, &Outcome::status)) {
    result.status = Status::skip;
    if (result.run.outcomes.empty()) result.message = "no test is known to have run; see its log";
  }
  return result;
}

// In order, with those that they need in turn.
std::vector<std::size_t> needed_by(std::span<const DailyStage> stages, std::size_t last) {
  std::vector<bool> needed(last + 1);
  needed[last] = true;
  for (std::size_t i = last + 1; i-- > 0;) {
    for (const std::size_t earlier : stages[i].needs)
      needed[earlier] = needed[earlier] || needed[i];
  }
  std::vector<std::size_t> indexes;
  for (std::size_t i = 0; i < last; ++i) {
    if (needed[i]) indexes.push_back(i);
  }
  return indexes;
}

// The first new failure, else the first old one; null if no test failed.
const Test* failure_to_bisect(const RunResults& run) {
  const Test* found = nullptr;
  for (std::size_t i = 0; i < run.tests.size(); ++i) {
    if (run.outcomes[i].trend.change == Change::new_failure) return &run.tests[i];
    if (found == nullptr && run.outcomes[i].status == Status::fail) found = &run.tests[i];
  }
  return found;
}

}  // namespace

void run_stages(const Workplace& place, const std::string& copy, Night& night) {
  for (const DailyStage& stage : place.settings.stages) {
    std::vector<std::size_t> needs{0};
    for (const std::size_t earlier : stage.needs) needs.push_back(earlier + 1);
    const auto lacking = std::ranges::find_if(
        needs, [&](std::size_t index) { return night.stages[index].status != Status::pass; });
    night.stages.push_back(
        lacking == needs.end()
            ? run_stage(place, stage, copy, night)
            : StageResult{stage.name, Status::not_run, "it needs " + night.stages[*lacking].name});
  }
}

void bisect_night(const Workplace& place, const std::string& repository, Night& night) try {
  const auto failed = std::ranges::find(night.stages, Status::fail, &StageResult::status);
  if (failed == night.stages.begin() || failed == night.stages.end()) return;
  const std::span<const DailyStage> stages = place.settings.stages;
  const std::size_t index = failed - night.stages.begin() - 1;
  const DailyStage& stage = stages[index];
  const Test* test = failure_to_bisect(failed->run);
  night.bisected = test != nullptr ? label(*test) : stage.name;
  const std::string good =
      test != nullptr ? History(place.state_folder).pasts_of({test, 1}).front().good_revision
                      : night.last_good.name;
  if (good.empty()) throw Error("no daily run has seen it pass");

  TestJudge by_test(night.bisected);
  const TemporaryFolder scratch;
  const auto judge = [&](const std::string& clone) -> Finding {
    const auto failure_of = [&](const DailyStage& each) {
      Command command = stage_command(place, each, clone);
      if (each.tests) command.argv.insert(command.argv.begin(), {own_program(), "run"});
      return run_logged(command, join(scratch.path(), "log"),
                        {.timeout = each.timeout, .stop = place.stop});
    };
    for (const std::size_t earlier : needed_by(stages, index)) {
      if (stages[earlier].tests) continue;  // they build nothing
      if (const auto failure = failure_of(stages[earlier]))
        return {Finding::Kind::skip, stages[earlier].name + " " + failure->reason};
    }
    if (test == nullptr) {
      const auto failure = failure_of(stage);
      return failure ? Finding{Finding::Kind::bad, failure->reason} : Finding{Finding::Kind::good};
    }
    Command run = stage_command(place, stage, clone);
    if (std::ranges::none_of(run.argv,
                             [](const std::string& word) { return word.starts_with("--filter"); }))
      run.argv.insert(
          run.argv.begin(),
          fmt::format(R"(--filter=^\Q{}\E$)", replace_all(test->id.text(), R"(\E)", R"(\E\\E\Q)")));
    return by_test.judge(run, {.timeout = stage.timeout, .stop = place.stop});
  };
  night.suspects = first_bad_commits(
      {repository, good, night.revision.name, judge, [](const Commit&, const Finding&) {}});
} catch (const Error& error) {
  if (place.stop.stop_requested()) throw;
  night.bisect_problem = error.what();
}

}  // namespace assay::daily
