// Judges ATF cases and TAP programs as Kyua does.
#pragma once

#include "match/line_splitter.hpp"
#include "model/verdict.hpp"
#include "sys/process.hpp"

namespace assay::atf {

// The `text` of the result file and the way that the process ended must agree. `abnormal` is the
// verdict on an end by a signal or a timeout, which some results expect.
Verdict verdict_on_result(const std::optional<std::string>& text, const Ending& ending,
                          const std::optional<Verdict>& abnormal);

// Kyua's TAP is not prove's: numbers do not count, and a failure is excused by TODO or SKIP
// anywhere in its line.
class KyuaTap {
 public:
  void add(std::string_view bytes);
  Verdict finish(int exit_code);

 private:
  void read_line(std::string_view line);
  void read_plan(std::string_view line);

  LineSplitter lines_{mebibyte};
  Checks checks_;
  CheckDifference failed_;
  std::optional<std::uint64_t> planned_;
  std::optional<std::string> skip_reason_;
  std::string problem_;  // the rest is not read
};

}  // namespace assay::atf
