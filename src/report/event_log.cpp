#include "report/event_log.hpp"

#include <unistd.h>

#include "report/json.hpp"
#include "report/result_view.hpp"
#include "sys/file.hpp"

namespace assay {
namespace {

std::string result_line(std::string_view event, const Test& test, const Verdict& verdict) {
  Json result = json_of(test, verdict.outcome);
  result["details"] = details_text(verdict);
  return dumped({{"event", event}, {"test", std::move(result)}});
}

}  // namespace

EventLog::EventLog(std::string path, std::span<const Test> tests)
    : path_(std::move(path)),
      tests_(tests),
      statuses_(tests.size()),
      file_(path_ == "-" ? Fd() : create_file(path_)) {
  write(dumped({{"event", "run-started"}, {"schema", 1}, {"total", tests.size()}}));
  if (error_ != 0) throw_errno("write", path_, error_);
}

void EventLog::on(const Event& event) {
  if (const auto* started = std::get_if<TestStarted>(&event)) {
    write(dumped({{"event", "test-started"}, {"test", json_of(tests_[started->index])}}));
  } else if (const auto* ended = std::get_if<AttemptEnded>(&event)) {
    write(result_line("attempt-ended", tests_[ended->index], ended->verdict));
  } else if (const auto* finished = std::get_if<TestFinished>(&event)) {
    write(result_line("test-finished", tests_[finished->index], finished->verdict));
    statuses_[finished->index] = finished->verdict.outcome.status;
  } else if (const auto* accepted = std::get_if<TestAccepted>(&event)) {
    write(result_line("test-accepted", tests_[accepted->index], accepted->verdict));
    statuses_[accepted->index] = accepted->verdict.outcome.status;
  } else if (const auto* last = std::get_if<RunEnded>(&event)) {
    info_ = last->info;
  }
}

void EventLog::finish() {
  Tally tally;
  for (const Status status : statuses_) tally.add(status);
  write(dumped({{"event", "run-finished"},
                {"run", json_of(info_)},
                {"summary", summary_json(tally, info_)}}));
  if (error_ != 0) throw_errno("write", path_, error_);
}

// After a gap nothing more is written, so a log that has its last line has them all.
void EventLog::write(const std::string& line) {
  if (error_ == 0 && !write_all(file_ ? file_.get() : STDOUT_FILENO, line + "\n")) error_ = errno;
}

}  // namespace assay
