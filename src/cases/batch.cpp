#include "cases/batch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "cases/case_process.hpp"
#include "cases/report_owners.hpp"
#include "diagnosis/witness.hpp"
#include "formats/build_entry.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

// Reruns that only explain or narrow a failure may take so many seconds, and so many times as long
// as the batch's first process.
constexpr double rerun_seconds = 10;
constexpr double rerun_factor = 4;

using Group = ReportOwners::Group;  // places in the batch, in order

Group part_of(const Group& group, std::size_t from, std::size_t to) {
  return {group.begin() + static_cast<std::ptrdiff_t>(from),
          group.begin() + static_cast<std::ptrdiff_t>(to)};
}

bool is_failure(const std::optional<Verdict>& verdict) {
  return verdict && verdict->outcome.status == Status::fail;
}

class BatchRun {
 public:
  BatchRun(CaseJob job, const BatchRequest& request)
      : job_(std::move(job)), request_(request), verdicts_(request.tests.size()) {
    if (!request.on_running) return;
    job_.on_running = [&request](const ProgramCase& running) {
      const auto found = std::ranges::find(request.tests, &running,
                                           [](const Test* test) { return test->as_case.get(); });
      if (found != request.tests.end()) request.on_running(found - request.tests.begin());
    };
  }

  BatchVerdicts run() && {
    Group all;
    for (std::size_t i = 0; i < verdicts_.size(); ++i) {
      if (case_at(i).disabled) {
        verdicts_[i] = verdict_of(Status::skip, "it is disabled");
      } else {
        all.push_back(i);
      }
    }
    std::ranges::stable_sort(all, {}, [&](std::size_t index) { return case_at(index).place; });
    // After a crash, what is left goes back to the queue, where other slots can take it.
    for (std::size_t next = 0; next < all.size() && !is_stopped() && deaths_ == 0;) {
      const Group group = sharers(all, next);
      run_group(group);
      next += group.size();
    }
    std::map<std::size_t, ReportOwners::Owned> owners =
        std::move(report_owners_).find([this](const Group& group) {
          return has_time() ? std::optional(start(group).reports) : std::nullopt;
        });
    if (core_keys.known_bug.of(job_.test).empty() && !job_.attempt.options->interactive) {
      for (const auto& [index, company] : failures_) explain(index, company);
    }
    for (auto& [index, owned] : owners) give_reports(index, std::move(owned));
    return std::move(verdicts_);
  }

 private:
  // How a case that failed was run.
  struct Company {
    std::size_t before = 0;    // cases in its process
    std::size_t previous = 0;  // the last of them
    bool is_first = false;
    bool has_mixed_output = false;
  };

  const ProgramCase& case_at(std::size_t index) const { return *request_.tests[index]->as_case; }
  bool is_stopped() const { return job_.attempt.stop.stop_requested(); }
  bool has_time() const { return run_time() < rerun_deadline_ && !is_stopped(); }

  // A failed case gives the same exit code as a leak may. That matters if a retry or a baseline
  // could turn the run green, or if the program looks for leaks.
  bool doubts_exit_code() const {
    return core_keys.retries.of(job_.test) != 0 || !core_keys.baseline.of(job_.test).empty() ||
           holds_mark(job_.program.file, {"tini_nasa__", "nasl__", "naslbil"});
  }

  Group sharers(const Group& group, std::size_t from) const {
    std::size_t to = from + 1;
    // Two entries of a build folder may be the same case.
    while (to < group.size() && case_at(group[to - 1]).place != case_at(group[to]).place &&
           job_.framework.can_follow(case_at(group[to - 1]), case_at(group[to])))
      ++to;
    return part_of(group, from, to);
  }

  ProcessResult start(const Group& group) {
    std::vector<const ProgramCase*> cases;
    cases.reserve(group.size());
    for (const std::size_t index : group) cases.push_back(&case_at(index));
    const double start = run_time();
    ProcessResult result = run_case_process(job_, cases);
    if (rerun_deadline_ == 0)
      rerun_deadline_ = run_time() + rerun_seconds + (rerun_factor * (run_time() - start));
    double offset = start - begun_;
    for (ProcessResult::OfCase& each : result.cases) {
      if (each.verdict)
        each.verdict->outcome.started =
            std::exchange(offset, offset + each.verdict->outcome.seconds);
    }
    strangers_.merge(result.strangers);
    return result;
  }

  // Until each has a verdict.
  void run_all(Group group) {
    while (!group.empty() && !is_stopped()) {
      run_group(sharers(group, 0));
      std::erase_if(group, [&](std::size_t index) { return verdicts_[index].has_value(); });
    }
  }

  // One process, and any reruns that its result calls for. Cases that it never got to are left.
  void run_group(const Group& group) {
    ProcessResult result = start(group);

    const bool is_doubtful =
        result.exited_badly && !result.stopped &&
        std::ranges::any_of(result.cases, is_failure, &ProcessResult::OfCase::verdict) &&
        doubts_exit_code();
    note_reports(group, result, is_doubtful);
    Group unproven;
    std::optional<std::size_t> failed;
    for (std::size_t i = 0; i < group.size(); ++i) {
      ProcessResult::OfCase& own = result.cases[i];
      if (is_failure(own.verdict)) {
        failed = group[i];
        failures_[group[i]] = {i, group[i - std::min<std::size_t>(i, 1)], own.is_first,
                               result.has_mixed_output};
      } else if (result.outside || ((result.ended_in || is_doubtful) && result.ended_in != i &&
                                    own.started && !result.stopped)) {
        unproven.push_back(group[i]);
        continue;
      }
      verdicts_[group[i]] = std::exchange(own.verdict, std::nullopt);
    }
    if (result.stopped) return;
    if (result.ended_in) return after_death(group[*result.ended_in], unproven);
    if (failed) {
      // The framework may also have given up on the rest.
      result.outside ? after_two_failures(*failed, unproven, *result.outside) : run_all(unproven);
      return keep_verdicts_in_sequence(group, result);
    }
    if (result.outside) return narrow(unproven, *result.outside, result.showed_progress);
    const auto is_open = [&](std::size_t index) { return !verdicts_[index]; };
    for (const std::size_t index : group) {
      if (is_open(index) && group.size() > 1 && has_time()) run_group({index});
      if (!is_open(index) || is_stopped()) continue;
      verdicts_[index] = failure(Cause::protocol,
                                 "the program listed it, but did not run it when it was asked to");
      verdicts_[index]->broke_down = true;
    }
  }

  // A case of a serial program may well fail in a rerun that leaves out one before it.
  void keep_verdicts_in_sequence(const Group& group, ProcessResult& first) {
    if (!core_keys.serial.of(job_.test)) return;
    for (std::size_t i = 0; i < group.size(); ++i) {
      std::optional<Verdict>& own = first.cases[i].verdict;
      if (own && !is_failure(own) && failures_.erase(group[i]) != 0)
        verdicts_[group[i]] = std::move(own);
    }
  }

  void note_reports(const Group& group, ProcessResult& result, bool is_doubtful) {
    if (result.reports.count == 0) return;
    const bool reruns_others = result.ended_in || result.outside || is_doubtful;
    Group started;
    Group settled;
    for (std::size_t i = 0; i < group.size(); ++i) {
      const ProcessResult::OfCase& own = result.cases[i];
      if (own.started) started.push_back(group[i]);
      if (own.started && (!reruns_others || is_failure(own.verdict))) settled.push_back(group[i]);
    }
    report_owners_.note(started.empty() ? group : started, std::move(result.reports),
                        std::move(settled));
  }

  void give_reports(std::size_t index, ReportOwners::Owned owned) {
    std::optional<Verdict>& verdict = verdicts_[index];
    if (!verdict) return;
    add_reports(*verdict, std::move(owned.reports), source_places(job_.test),
                core_keys.sanitizers.of(job_.test) == "fail");
    if (owned.among > 1)
      verdict->notes.push_back(fmt::format(
          "that was reported in a process of {}, and reruns did not find the one at fault",
          count_of(owned.among, "case")));
  }

  void after_death(std::size_t culprit, const Group& unproven) {
    ++deaths_;
    strangers_.erase(case_at(culprit).name);
    run_all(unproven);
    // Then it was one of those that printed its start.
    if (!strangers_.contains(case_at(culprit).name) || !case_at(culprit).singling.empty()) return;
    verdicts_[culprit].reset();
    failures_.erase(culprit);
  }

  // If the others are well without it, the case that failed is to blame for both.
  void after_two_failures(std::size_t failed, const Group& others, const Verdict& outside) {
    const std::size_t before = deaths_;
    run_all(others);
    if (deaths_++ != before) return;
    Verdict& verdict = *verdicts_[failed];
    verdict.notes.push_back("its process also failed: " + outside.outcome.message);
    verdict.traits.push_back(outside.outcome.message);
    verdict.broke_down = verdict.broke_down || outside.broke_down;
    std::ranges::copy_if(
        outside.differences, std::back_inserter(verdict.differences),
        [](const Difference& each) { return std::holds_alternative<Excerpt>(each); });
  }

  void charge(std::size_t index, const Verdict& outside, std::string note) {
    verdicts_[index] = outside;
    verdicts_[index]->outcome.started = run_time() - begun_;
    if (!note.empty()) verdicts_[index]->notes.push_back(std::move(note));
    ++deaths_;
  }

  void narrow(const Group& suspects, const Verdict& outside, bool showed_progress) {
    if (suspects.size() == 1) return charge(suspects.front(), outside, {});
    if (is_stopped()) return;
    const std::string count = count_of(suspects.size(), "case");
    if (!has_time()) {
      for (const std::size_t index : suspects)
        charge(
            index, outside,
            fmt::format("that was a process of {}, and it took too long to find the one at fault",
                        count));
      return;
    }
    const std::size_t before = deaths_;
    run_all(part_of(suspects, 0, suspects.size() / 2));
    run_all(part_of(suspects, suspects.size() / 2, suspects.size()));
    // Where a program shows no progress, a batch may run out of time although no case does.
    if (deaths_ != before || (!showed_progress && outside.outcome.cause == Cause::timeout)) return;
    if (is_stopped()) return verdicts_[suspects.back()].reset();
    std::size_t well = suspects.size() / 2;
    std::size_t unwell = suspects.size();
    while (unwell - well > 1 && has_time()) {
      const std::size_t middle = std::midpoint(well, unwell);
      (start(part_of(suspects, 0, middle)).outside ? unwell : well) = middle;
    }
    const bool is_repeated = has_time() && start(part_of(suspects, 0, unwell)).outside;
    charge(suspects[unwell - 1], outside,
           is_repeated ? fmt::format("that happens only if it runs after other cases: {}",
                                     predecessors(unwell - 1, suspects[unwell - 2]))
                       : fmt::format("that was a process of {}, and reruns did not repeat it; this "
                                     "was the last of them",
                                     count));
  }

  std::string predecessors(std::size_t count, std::size_t last) const {
    return fmt::format("{}{}", case_at(last).name,
                       count > 1 ? fmt::format(", and {} before that", count - 1) : "");
  }

  void explain(std::size_t index, const Company& company) {
    Verdict& verdict = *verdicts_[index];
    if (verdict.outcome.cause == Cause::known_bug_fixed) return;
    // A plain run shows how it really ends, and what the framework had taken of its output.
    const bool plainly = verdict.outcome.cause == Cause::signal && job_.framework.takes_output();
    const bool ran_alone = !company.is_first || company.has_mixed_output || plainly;
    if (ran_alone) {
      if (!has_time()) return;
      ProcessResult result = plainly ? run_case_plainly(job_, case_at(index)) : start({index});
      std::optional<Verdict>& alone = result.cases.front().verdict;
      if (!alone || result.outside || result.stopped) return;
      if (alone->outcome.status == Status::pass) {
        verdict.notes.push_back(company.before == 0
                                    ? "it passes alone, when it is run again; it may have collided "
                                      "with a case in another process"
                                    : "it passes alone; it failed in one process after " +
                                          predecessors(company.before, company.previous));
      }
      if (!is_failure(alone)) return;
      if (plainly && alone->broke_down) {
        alone->outcome.started = verdict.outcome.started;
        verdict = std::move(*alone);
      } else if (company.has_mixed_output && alone->outcome.message == verdict.outcome.message) {
        verdict.differences = std::move(alone->differences);
      }
    }
    const ProgramCase& own = case_at(index);
    if (request_.whole == nullptr || company.before >= own.place ||
        verdict.outcome.cause == Cause::timeout || is_stopped())
      return;
    std::call_once(request_.whole->once, [&] {
      request_.whole->passing = passing_in_whole_run(job_, longest_whole_run);
    });
    // It may be merely flaky.
    const auto fails_alone = [&] {
      return ran_alone || is_failure(start({index}).cases.front().verdict);
    };
    if (request_.whole->passing.contains(own.name) && fails_alone()) {
      verdict.notes.emplace_back(
          "it passes only when the program runs whole: it may rely on an earlier case, or collide "
          "with one in "
          "another process; `serial = true` runs them all in one");
    }
  }

  CaseJob job_;
  const BatchRequest& request_;
  BatchVerdicts verdicts_;
  std::map<std::size_t, Company> failures_;  // those that a case's own run gave
  std::set<std::string, std::less<>> strangers_;
  ReportOwners report_owners_;
  std::size_t deaths_ = 0;  // of processes, within a case or outside
  const double begun_ = run_time();
  double rerun_deadline_ = 0;
};

}  // namespace

BatchVerdicts run_cases(const Framework& framework, const Format& owner,
                        const BatchRequest& request, const Attempt& attempt) {
  const Test& first = *request.tests.front();
  CaseProgram program = framework.program_for(owner, first, attempt, first.as_case->siblings == 0);
  const Test test = program.timeout ? with_harness_timeout(first, *program.timeout) : first;
  return BatchRun({framework, test, attempt, std::move(program)}, request).run();
}

}  // namespace assay
