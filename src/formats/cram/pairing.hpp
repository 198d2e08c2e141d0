// Finds which of a command's expected lines still match what it printed.
#pragma once

#include <span>

#include "formats/cram/output_line.hpp"
#include "match/normaliser.hpp"

namespace assay::cram {

struct PrintedLine {
  std::string written;
  std::string scrubbed;    // in the same form
  bool is_status = false;  // the [N] of an exit code, to which no scrub rule or tolerance applies
};

class LinePairing {
 public:
  explicit LinePairing(const MatchRules& rules);

  PrintedLine printed(std::string_view bytes, bool has_line_end) const;

  // For each printed line, the index of the expected line that matches it. Only patterns change
  // their order.
  std::vector<std::optional<std::size_t>> pair(std::span<const ExpectedLine> expected,
                                               std::span<const PrintedLine> printed) const;

 private:
  std::string scrubbed(std::string_view bytes) const;
  bool matches(const ExpectedLine& expected, const PrintedLine& printed) const;

  MatchRules rules_;
  Normaliser scrubber_;
};

}  // namespace assay::cram
