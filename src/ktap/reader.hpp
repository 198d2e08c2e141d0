// Reads the kernel's TAP from a program or a log, in pieces of any size and in bounded memory.
#pragma once

#include <memory>

#include "ktap/case_tree.hpp"
#include "match/line_splitter.hpp"

namespace assay::ktap {

// A kselftest's runner reads only its exit code, so its output is often untidy: a child process
// repeats the plan, or numbers its cases anew. There, only these count against it: a failed case, a
// bail-out, and fewer results than the first plan has.
enum class Rules { ktap, kselftest };

struct KtapFindings {
  CaseTotals totals;
  bool has_version = false;
  std::optional<std::string> bail_out;  // the reason
  std::string panic;                    // the kernel's words; empty if there was none
  // Where the stream was at the panic, or else at its end, as in "in SUITE.CASE".
  std::string place;
  bool is_unfinished = false;
  bool ends_in_mid_line = false;
  std::vector<std::string> last_words;  // of the case that has no result
};

class KtapReader {
 public:
  explicit KtapReader(Rules rules, std::size_t quoting = 0) : rules_(rules), quoting_(quoting) {}

  void feed(std::string_view bytes);
  // Results are known to be missing.
  bool is_short() const {
    return rules_ == Rules::ktap ? !findings_.has_version || !tree_.is_complete()
                                 : results_ < first_plan_.value_or(0) && !skipped_last_;
  }
  KtapFindings finish();

 private:
  std::string_view message_in(std::string_view raw, KtapLine& line);
  void learn_prefix(std::string_view raw);
  void take_line(std::string_view raw);
  void take_comment(const KtapLine& line);
  void take_result(const KtapLine& line);
  void take_kernel_message(std::string_view message);
  void take_open_line(std::string_view raw);
  void note_started_case(std::string_view comment);
  void note_place();

  Rules rules_;
  std::size_t quoting_;  // how many readers it is within
  LineSplitter lines_;
  CaseTree tree_;
  KtapFindings findings_;
  bool is_at_start_ = true;
  Texts prefixes_;     // of version lines, if more than the usual time stamps; the newest first
  std::string split_;  // the start of a "not ok" that a kernel message has interrupted
  std::string plain_;  // the present line, if it had colours or was split
  RecentLines diagnostics_;
  std::string started_;  // the case that is running, if a diagnostic has named it
  bool has_shut_down_ = false;

  // Reads what the running kselftest prints, which its runner quotes behind "# ".
  std::unique_ptr<KtapReader> quoted_;
  std::size_t quoted_depth_ = 0;

  std::optional<std::uint64_t> first_plan_;
  std::uint64_t results_ = 0;
  bool skipped_last_ = false;
};

}  // namespace assay::ktap
