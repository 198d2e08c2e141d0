// All that one thread tells: to its log, and through the ledger to assay.
#pragma once

#include <set>

#include "formats/ddtt/host/log_file.hpp"
#include "formats/ddtt/language/script.hpp"
#include "formats/ddtt/protocol/ledger.hpp"

namespace assay::ddtt {

class ThreadReporter {
 public:
  ThreadReporter(std::size_t thread, LogFile& log, Ledger& ledger, bool log_passes);

  Activity& activity() { return activity_; }
  // Null once there is no more room.
  KeywordCopy* new_copy(std::size_t alias, std::string_view name);

  // "in thread N at FILE:LINE: ", to start the text of a statement with.
  std::string prefix_for(const Place& place) const;

  // `text` has that prefix, and must last until the next statement begins.
  void begin(const Statement& statement, std::string_view text);
  void finish() { activity_.doing.set({}); }

  // "FILE:LINE: TEXT".
  void log(std::string_view text);
  bool logs_passes() const { return log_passes_; }
  // The statement's text, and what came of it.
  void log_outcome(std::string_view outcome, bool routine = false);

  void count_check(bool passed);
  void fail(Cause cause, std::vector<std::string> details);
  void fail_and_stop(Cause cause, std::string detail);
  void skip(std::string_view reason);  // also stops
  bool stopped() const { return stopped_; }

  // Only the first time for each place and text, since a loop would repeat it.
  void warn(const Place& place, const std::string& text);

 private:
  void record(Cause cause, std::vector<std::string> details);
  void write(std::string_view entry, bool routine = false);

  std::string number_;
  std::string lead_;  // of every prefix
  LogFile& log_;
  Ledger& ledger_;
  Activity& activity_;
  bool log_passes_;
  const Place* place_ = nullptr;
  std::string_view text_;
  std::string entry_;
  std::set<std::string> warnings_;
  std::size_t copies_ = 0;
  bool stopped_ = false;
  bool log_full_ = false;
};

}  // namespace assay::ddtt
