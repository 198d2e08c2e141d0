// Writes a transcript as it would be if it were right about what the shell printed. That is the
// test's output, and the transcript is its reference.
#pragma once

#include "formats/cram/cram_file.hpp"
#include "model/settings.hpp"

namespace assay::cram {

struct Rewrite {
  // Prose, commands, and the expected lines that still match are as they were, byte for byte.
  std::string text;
  // These two are indexes of `commands`.
  std::optional<std::size_t> last_started;
  std::optional<std::size_t> first_missed;  // it never started
  bool reached_end = false;
  // By cram's rules the transcript fails, whatever `text` is: some of it has no place in the
  // output.
  bool broken = false;
  bool crashed = false;  // a command's exit code says so, and was not expected

  // The first line that `text` lacks, of those that may have been meant as a command or as prose.
  std::optional<std::size_t> doubtful_loss;
  std::vector<std::string> notes;
};

// `output` is what script_of() printed with this salt.
Rewrite rewrite(const CramFile& file, std::string_view output, std::string_view salt,
                const MatchRules& rules);

}  // namespace assay::cram
