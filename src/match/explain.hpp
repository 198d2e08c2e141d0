// Turns a failed comparison into a Difference that a person can read.
#pragma once

#include "match/compare.hpp"
#include "model/difference.hpp"

namespace assay {

struct Mismatch {
  const Content& expected;
  const Content& actual;
  std::string expected_name;
  std::string actual_name;
  std::string diff_file;  // where to save the whole diff if it is long; may be empty
};

// Diffs up to 32 MiB and a million lines of each side, from the first difference on.
Difference explain(const Mismatch& mismatch, const Comparison& comparison, const TextRules& rules);

}  // namespace assay
