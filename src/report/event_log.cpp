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

EventLog::EventLog(std::string path, const RunResults& run)
    : path_(std::move(path)), run_(run), file_(path_ == "-" ? Fd() : create_file(path_)) {
  write(dumped({{"event", "run-started"}, {"schema", 1}, {"total", run.tests.size()}}));
  if (error_ != 0) throw_errno("write", path_, error_);
}

void EventLog::on(const Event& event) {
  if (const auto* started = std::get_if<TestStarted>(&event)) {
    write(dumped({{"event", "test-started"}, {"test", json_of(run_.tests[started->index])}}));
  } else if (const auto* ended = std::get_if<AttemptEnded>(&event)) {
    write(result_line("attempt-ended", run_.tests[ended->index], ended->verdict));
  } else if (const auto* finished = std::get_if<TestFinished>(&event)) {
    write(result_line("test-finished", run_.tests[finished->index], finished->verdict));
  }
}

void EventLog::accepted(std::size_t index) {
  write(result_line("test-accepted", run_.tests[index], run_.verdict(index)));
}

void EventLog::finish() {
  write(dumped({{"event", "run-finished"},
                {"run", json_of(run_.info)},
                {"summary", json_of(tally_of(run_.outcomes))}}));
  if (error_ != 0) throw_errno("write", path_, error_);
}

// After a gap nothing more is written, so a log that has its last line has them all.
void EventLog::write(const std::string& line) {
  if (error_ == 0 && !write_all(file_ ? file_.get() : STDOUT_FILENO, line + "\n")) error_ = errno;
}

}  // namespace assay
