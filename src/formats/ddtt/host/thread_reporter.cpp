#include "formats/ddtt/host/thread_reporter.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <system_error>

namespace assay::ddtt {

ThreadReporter::ThreadReporter(std::size_t thread, LogFile& log, Ledger& ledger, bool log_passes)
    : number_(std::to_string(thread)),
      lead_(fmt::format("in thread {} at ", thread)),
      log_(log),
      ledger_(ledger),
      activity_(ledger.new_activity()),
      log_passes_(log_passes) {
  activity_.doing.set(lead_ + "its start");
}

std::string ThreadReporter::prefix_for(const Place& place) const {
  return fmt::format("{}{}: ", lead_, to_string(place));
}

KeywordCopy* ThreadReporter::new_copy(std::size_t alias, std::string_view name) {
  if (copies_ == activity_.keywords.size()) return nullptr;
  KeywordCopy& copy = activity_.keywords.at(copies_++);
  copy.alias = alias;
  copy.name.set(name);
  return &copy;
}

void ThreadReporter::begin(const Statement& statement, std::string_view text) {
  place_ = &statement.place;
  activity_.alias = statement.alias;
  text_ = text;
  activity_.doing.set(text);
}

void ThreadReporter::write(std::string_view entry, bool routine) {
  if (log_full_) return;
  const LogFile::Written written = log_.add(number_, entry, routine);
  if (written == LogFile::Written::lost) {
    ledger_.add_note(fmt::format("the log of thread {} is cut short: {}", number_,
                                 std::generic_category().message(errno)));
  } else if (written == LogFile::Written::over_limit) {
    stopped_ = log_full_ = true;
    record(Cause::protocol, {"the log passed its limit (max-output)"});
  }
}

void ThreadReporter::log(std::string_view text) {
  write(fmt::format("{}: {}", to_string(*place_), text));
}

void ThreadReporter::log_outcome(std::string_view outcome, bool routine) {
  entry_ = text_.substr(lead_.size());
  write(entry_.append(" -> ").append(outcome), routine);
}

void ThreadReporter::count_check(bool passed) {
  ++activity_.checks;
  if (!passed) ++activity_.failed;
}

void ThreadReporter::record(Cause cause, std::vector<std::string> details) {
  const auto finding = [&] {
    FailedCheck check{.line = clip(text_, 2000), .details = std::move(details)};
    Verdict verdict = failure(cause, fmt::format("{}: {}", to_string(*place_), check.details[0]));
    // What ends a thread is told as a crash is.
    if (stopped_) {
      verdict.outcome.message = fmt::format("{}, {}", check.details[0], check.line);
      for (std::string& line : other_keywords(activity_)) check.details.push_back(std::move(line));
    }
    verdict.differences.emplace_back(CheckDifference{{check}});
    return verdict;
  };
  ledger_.add_failure(finding, stopped_);
}

void ThreadReporter::fail(Cause cause, std::vector<std::string> details) {
  const std::string outcome = fmt::format("ERROR: {}", fmt::join(details, "; "));
  record(cause, std::move(details));
  log_outcome(outcome);
}

void ThreadReporter::fail_and_stop(Cause cause, std::string detail) {
  stopped_ = true;
  fail(cause, {std::move(detail)});
}

void ThreadReporter::skip(std::string_view reason) {
  log(fmt::format("skipped: {}", reason));
  ledger_.add_skip(clip(reason, 500));
  stopped_ = true;
}

void ThreadReporter::warn(const Place& place, const std::string& text) {
  std::string note = fmt::format("{}: {}", to_string(place), text);
  if (!warnings_.insert(note).second) return;
  write(fmt::format("{}: WARNING: {}", to_string(place), text));
  ledger_.add_note(std::move(note));
}

}  // namespace assay::ddtt
