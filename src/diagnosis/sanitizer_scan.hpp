// Finds the reports of ASan, UBSan, TSan, LSan, MSan and Valgrind in what a test prints.
#pragma once

#include "match/line_splitter.hpp"
#include "model/difference.hpp"

namespace assay {

struct SanitizerReport {
  std::string headline;  // such as "AddressSanitizer: heap-use-after-free"
  std::vector<Stack>
      stacks;  // not yet shortened. There is at least one, though it may have no frames

  // The program usually goes on after it.
  bool is_mild() const { return headline.starts_with("Undefined"); }
};

// "UndefinedBehaviorSanitizer: signed integer overflow": a headline without its values.
std::string kind_of_report(std::string_view headline);

struct SanitizerReports {
  std::vector<SanitizerReport> first;  // the first ones, without repeats
  std::uint64_t count = 0;

  // So some different ones may be missing.
  bool is_full() const;

  void add(SanitizerReport report);
  void add(SanitizerReports others);
};

// For one stream, in memory that does not grow with it.
class SanitizerScan {
 public:
  void feed(std::string_view bytes);
  SanitizerReports finish() &&;

 private:
  void read_line(std::string_view raw);
  void read_valgrind(std::string_view text);
  void add_frame(Frame frame);
  void begin(std::string headline);
  void end();

  bool alerted_ = false;  // until then, lines are not even split
  std::string recent_;    // the end of what came before that
  LineSplitter lines_;
  SanitizerReports reports_;
  std::optional<SanitizerReport> open_;
  bool is_brief_ = false;  // it has one line, and perhaps a stack
  bool in_stack_ = false;
  std::string caption_;            // the line before a stack
  std::string valgrind_headline_;  // the first line of its paragraph
};

}  // namespace assay
