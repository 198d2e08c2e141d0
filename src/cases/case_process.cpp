#include "cases/case_process.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cases/progress_watch.hpp"
#include "cases/shown_outputs.hpp"
#include "diagnosis/witness.hpp"
#include "formats/ending.hpp"
#include "match/console.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/machine.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::uint64_t longest_report = 256 * mebibyte;
constexpr double a_while = 0.05;
constexpr double nap_seconds = 0.001;
constexpr std::size_t few_cases = 50;
constexpr std::size_t brief_output = 32 * kibibyte;

// They are gone when it is.
class OwnFiles : public ProcessFiles {
 public:
  explicit OwnFiles(CaseJob& job)
      : stem(fmt::format("{}/{}", folder_of(job.attempt.stem), ++job.processes)) {
    make_folders(std::string(folder_of(stem)));
    report = stem + ".xml";
    selection = stem + ".cases";
    early_exit = stem + ".running";
  }
  OwnFiles(const OwnFiles&) = delete;
  OwnFiles& operator=(const OwnFiles&) = delete;
  ~OwnFiles() {
    for (const std::string* path : {&report, &selection, &early_exit}) remove_tree(*path);
  }

  Command command_for(const CaseJob& job, std::span<const ProgramCase* const> cases) const {
    Command command = job.framework.command_for(job.program, cases, *this);
    if (job.attempt.visit == nullptr) return command;
    if (exists(selection)) command.exchange.inputs.push_back(selection);
    command.exchange.bring_back(report, !job.framework.report_start.empty());
    command.exchange.bring_back(early_exit);
    return command;
  }

  std::string report_text() const {
    const std::optional<Content> content = Content::if_present(report);
    return content ? content->read(0, std::min(content->size(), longest_report)) : "";
  }

  const std::string stem;
};

class CaseProcess {
 public:
  CaseProcess(CaseJob& job, std::span<const ProgramCase* const> cases)
      : job_(job),
        cases_(cases),
        files_(job),
        watch_(job.framework, cases, files_.report, files_.stem, job.attempt.keeps_output()),
        records_(cases.size()),
        result_{.cases = std::vector<ProcessResult::OfCase>(cases.size())} {}

  ProcessResult run(bool is_plain) && {
    files_.is_plain = is_plain;
    start_and_wait();
    watch_.finish();
    std::string text = files_.report_text();
    report_ = is_plain ? plain_report(without_colours(text))
                       : job_.framework.read_report(std::move(text), watch_.other_output().end());
    if (exists(files_.early_exit)) report_.complete = false;
    match_records();
    result_.stopped = ending_.kind == Ending::Kind::stopped;
    result_.exited_badly = !ending_.succeeded();
    result_.ended_in = interrupted_case();
    result_.strangers = watch_.strangers();
    result_.has_mixed_output = !job_.framework.report_start.empty() && cases_.size() > 1 &&
                               (!watch_.other_output().empty() ||
                                ending_.kind != Ending::Kind::exited);  // a buffer may be lost
    for (std::size_t i = 0; i < cases_.size(); ++i) judge(i);
    mark_first();
    if (!result_.ended_in && !result_.stopped) result_.outside = failure_outside();
    share_observations();
    return std::move(result_);
  }

 private:
  void start_and_wait() {
    Limits limits = limits_of(job_.test, job_.attempt);
    std::optional<double> deadline;
    limits.new_deadline = &deadline;
    std::size_t fresh = 0;  // bytes since the last tick
    const auto take = [&](std::string_view bytes) {
      fresh += bytes.size();
      watch_.add_output(bytes);
    };
    limits.on_tick = [&, timeout = limits.timeout, told = std::optional<std::size_t>()]() mutable {
      watch_.look_at_report();
      if (timeout > 0) deadline = watch_.last_step() + timeout;
      const std::optional<std::size_t> now = watch_.current();
      if (now && job_.on_running && run_time() > watch_.last_step() + a_while &&
          std::exchange(told, now) != now)
        job_.on_running(*cases_[*now]);
      // To be woken by each line would take longer than a short case does.
      if (cases_.size() > few_cases && std::exchange(fresh, 0) < brief_output)
        sleep_seconds(nap_seconds);
    };
    attempt_.witness = &witness_;
    ending_ = run_with_pipes(job_.test, attempt_, files_.command_for(job_, cases_), {.out = take},
                             limits);
    ended_at_ = run_time();
  }

  // Of a case that shared its process, it is only known that it took no more memory than that.
  void share_observations() {
    for (const CaseRecord& record : report_.records) {
      if (!record.output.empty()) look_for_reports(job_.test, attempt_, Content(record.output));
    }
    Observations seen = witness_.take(!ending_.succeeded());
    result_.reports = std::move(seen.reports);
    seen.exit_code = 0;  // it may be due to any of the cases
    if (cases_.size() > 1) seen.cost = {.peak_kib = seen.cost.peak_kib, .peak_is_bound = true};
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      std::optional<Verdict>& verdict = result_.cases[i].verdict;
      if (verdict) verdict->outcome.cost = seen.cost;
      if (verdict && result_.ended_in == i) add_observations(*verdict, seen);
    }
    if (result_.outside) add_observations(*result_.outside, seen);
  }

  CaseReport plain_report(std::string_view text) const {
    CaseRecord record =
        ending_.kind == Ending::Kind::exited ? job_.framework.read_summary(text) : CaseRecord();
    record.name = cases_.front()->name;
    record.seconds = ended_at_ - watch_.last_step();
    if (auto printed = job_.framework.failures_in(text);
        !printed.empty() && record.end != CaseRecord::End::passed)
      record.failures = std::move(printed.front().failures);
    const bool complete = record.end != CaseRecord::End::open;
    const int good_exit = record.end == CaseRecord::End::skipped ? ending_.code : 0;
    return {.records = {std::move(record)},
            .complete = complete,
            .good_exit = good_exit,
            .bad_exits = {ending_.code}};
  }

  // Of two alike, the earlier record is the earlier case's. One that is left over is a stranger's,
  // unless it tells of a failure in a case that ran twice.
  void match_records() {
    std::unordered_map<std::string_view, std::vector<std::size_t>> by_name(cases_.size());
    for (std::size_t i = 0; i < cases_.size(); ++i) by_name[cases_[i]->name].push_back(i);
    for (const CaseRecord& record : report_.records) {
      // Catch2 2 lists a name as it is, but reports it with its odd bytes in hex.
      const bool is_respelt =
          cases_.size() == 1 && report_.records.size() == 1 && contains(record.name, "\\x");
      const auto named = is_respelt ? by_name.begin() : by_name.find(record.name);
      if (named == by_name.end()) continue;
      std::vector<std::size_t>& alike = named->second;
      const auto fits = [&](std::size_t i) {
        return record.line == 0 || cases_[i]->line == 0 || record.line == cases_[i]->line;
      };
      auto own = std::ranges::find_if(
          alike, [&](std::size_t i) { return fits(i) && records_[i] == nullptr; });
      if (own == alike.end() && (record.fails_program() || !has_ended(record)))
        own = std::ranges::find_if(alike, fits);
      if (own != alike.end()) records_[*own] = &record;
    }
  }

  static bool has_ended(const CaseRecord& record) {
    return record.end != CaseRecord::End::open && record.end != CaseRecord::End::crashed;
  }

  std::optional<std::size_t> interrupted_case() const {
    if (job_.framework.report_start.empty())
      return report_.complete ? std::nullopt : watch_.current();
    const auto open = std::ranges::find_if(records_, [](const CaseRecord* record) {
      return record != nullptr && !has_ended(*record);
    });
    return open != records_.end() ? std::optional(open - records_.begin()) : std::nullopt;
  }

  Texts places() const {
    return {absolute_path(job_.program.command.cwd), std::string(folder_of(job_.program.file))};
  }

  // As far as its output tells.
  CaseRecord printed_record(std::size_t index) {
    const std::unique_ptr<Spool>& output = watch_.sign(index).output;
    std::vector<CaseRecord> found = job_.framework.failures_in(output ? output->end() : "");
    return {
        .end = CaseRecord::End::failed,
        .failures = found.empty() ? std::vector<Assertion>() : std::move(found.front().failures)};
  }

  Verdict interruption() const {
    Verdict verdict = abnormal_verdict(job_.test, ending_, Cause::protocol)
                          .value_or(failure(Cause::protocol,
                                            fmt::format("the program {} before this case had ended",
                                                        ending_text(ending_))));
    verdict.broke_down = true;
    verdict.outcome.seconds = ended_at_ - watch_.last_step();
    return verdict;
  }

  void judge(std::size_t index) {
    const ProgressWatch::Sign& sign = watch_.sign(index);
    const CaseRecord* record = records_[index];
    const bool is_interrupted = result_.ended_in == index;
    result_.cases[index].started = record != nullptr || sign.started;
    result_.showed_progress = result_.showed_progress || sign.started;
    // A report that came at the end holds only the last of several rounds, or the last process's.
    const bool printed_failure =
        sign.failed && !ending_.succeeded() && (record == nullptr || !record->fails_program());
    CaseRecord printed;
    if (printed_failure || (is_interrupted && job_.framework.report_start.empty()))
      record = &(printed = printed_record(index));
    if (record == nullptr) return;
    Verdict verdict = is_interrupted ? interruption() : verdict_on_record(*record);
    if (!is_interrupted) verdict.outcome.seconds = record->seconds;
    if (verdict.outcome.status != Status::not_run && job_.attempt.shows_output_after(verdict))
      explain(verdict, index, *record);
    result_.cases[index].verdict = std::move(verdict);
  }

  void explain(Verdict& verdict, std::size_t index, const CaseRecord& record) {
    if (verdict.outcome.status == Status::fail &&
        std::ranges::none_of(record.failures, &Assertion::line))
      add_source_line(verdict, cases_[index]->file, cases_[index]->line, places());
    add_assertions(verdict, record.failures, places());

    shown_.add(verdict, "output", record.output);
    if (Spool* own = watch_.sign(index).output.get())
      shown_.add(verdict, "output", *own, record.failures);
    const bool has_markers = job_.framework.report_start.empty() && watch_.sign(index).started;
    if ((!has_markers || record.end == CaseRecord::End::not_set_up) &&
        (cases_.size() == 1 || verdict.outcome.status == Status::fail))
      add_other_output(verdict, record.failures);
  }

  void add_other_output(Verdict& verdict, std::span<const Assertion> shown) {
    shown_.add(verdict,
               cases_.size() == 1 ? "output"
                                  : fmt::format("output of a process of {} cases", cases_.size()),
               watch_.other_output(), shown);
  }

  void mark_first() {
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      const bool by_report = !report_.records.empty() && records_[i] == report_.records.data();
      result_.cases[i].is_first =
          cases_.size() == 1 || (i == 0 && (by_report || report_.records.empty()));
    }
  }

  std::optional<Verdict> failure_outside() {
    std::optional<Verdict> verdict = unexplained_end();
    if (!verdict) return verdict;
    verdict->broke_down = true;
    if (cases_.size() == 1 && report_.outside.empty())
      add_source_line(*verdict, cases_[0]->file, cases_[0]->line, places());
    add_assertions(*verdict, report_.outside, places());
    if (Spool* own = cases_.size() == 1 ? watch_.sign(0).output.get() : nullptr)
      shown_.add(*verdict, "its own output", *own, {});
    add_other_output(*verdict, report_.outside);
    return verdict;
  }

  std::optional<Verdict> unexplained_end() {
    const bool began = std::ranges::any_of(result_.cases, &ProcessResult::OfCase::started);
    const std::string_view when = report_.complete ? "after the last case"
                                  : began          ? "outside any case"
                                                   : "before any case was seen to start";
    std::optional<Verdict> verdict = abnormal_verdict(job_.test, ending_, Cause::protocol);
    if (verdict && verdict->outcome.status == Status::skip && report_.complete) verdict.reset();
    if (verdict) {
      verdict->outcome.message += fmt::format(", {}", when);
    } else if (!report_.complete) {
      verdict = failure(Cause::protocol,
                        fmt::format("the program {} {}, and its report is missing or cut short",
                                    ending_text(ending_), when));
    }
    if (verdict) return verdict;
    if (report_.fails_outside) {
      return failure(Cause::setup,
                     "a failure outside any case" +
                         (report_.outside.empty() ? "" : ": " + summary_of(report_.outside)));
    }
    // A sanitizer's exit code may be the one that a failed case gives too.
    const bool is_explained = (std::ranges::any_of(report_.records, &CaseRecord::fails_program) ||
                               any_printed_failure()) &&
                              std::ranges::count(report_.bad_exits, ending_.code) != 0 &&
                              !contains(watch_.other_output().end(), "Sanitizer");
    if (ending_.code == 0 || ending_.code == report_.good_exit || is_explained) return std::nullopt;
    return failure(Cause::exit_code, fmt::format("{}, {}", exit_code_text(ending_.code), when));
  }

  bool any_printed_failure() {
    for (std::size_t i = 0; i < cases_.size(); ++i) {
      if (watch_.sign(i).failed) return true;
    }
    return false;
  }

  CaseJob& job_;
  std::span<const ProgramCase* const> cases_;
  OwnFiles files_;
  ProgressWatch watch_;
  Witness witness_;
  Attempt attempt_ = job_.attempt;
  Ending ending_;
  double ended_at_ = 0;
  CaseReport report_;
  std::vector<const CaseRecord*> records_;  // by case; null if there is none
  ShownOutputs shown_{job_.framework, files_.stem};
  ProcessResult result_;
};

}  // namespace

ProcessResult run_case_process(CaseJob& job, std::span<const ProgramCase* const> cases) {
  // Each thread would keep as much as its largest batch has needed.
  constexpr std::size_t many_cases = 1000;
  if (cases.size() > many_cases) release_free_memory();
  ProcessResult result = CaseProcess(job, cases).run(cases.front()->plainly);
  if (cases.size() > many_cases) release_free_memory();
  return result;
}

ProcessResult run_case_plainly(CaseJob& job, const ProgramCase& own) {
  const std::array cases{&own};
  return CaseProcess(job, cases).run(true);
}

std::set<std::string, std::less<>> passing_in_whole_run(CaseJob& job, double most_seconds) {
  const OwnFiles files(job);
  Limits limits = limits_of(job.test, job.attempt);
  limits.timeout = limits.timeout > 0 ? std::min(limits.timeout, most_seconds) : most_seconds;
  run_with_pipes(job.test, job.attempt, files.command_for(job, {}),
                 {.out = [](std::string_view /*bytes*/) {}}, limits);
  std::set<std::string, std::less<>> names;
  const CaseReport report = job.framework.read_report(files.report_text(), {});
  for (const CaseRecord& record : report.records) {
    if (record.end == CaseRecord::End::passed) names.insert(record.name);
  }
  for (const CaseRecord& record : report.records) {
    if (record.end != CaseRecord::End::passed) names.erase(record.name);
  }
  return names;
}

}  // namespace assay
