// Compares an output with its reference in the way that fits: as audio, by regex lines, as text or
// as bytes.
#pragma once

#include "model/difference.hpp"
#include "model/settings.hpp"
#include "sys/content.hpp"

namespace assay {

struct Sides {
  const Content& expected;
  const Content& actual;
  std::string expected_name;
  std::string actual_name;
  std::string diff_file;  // where to save the whole diff if it is long; may be empty
  bool audio = false;     // whatever the reference holds
};

// The start of a line in both texts.
struct LinePlace {
  std::uint64_t line = 1;
  std::uint64_t expected_offset = 0;
  std::uint64_t actual_offset = 0;
};

struct Comparison {
  bool matches = false;
  std::vector<std::string> notes;  // what was forgiven

  // If plain texts do not match:
  bool binary = false;
  std::uint64_t first_byte = 0;  // the first that differs
  LinePlace context;             // a few lines before the first line that differs
};

struct Explanation {
  std::string summary;  // may be empty
  std::vector<Difference> differences;
  std::uint64_t distance = UINT64_MAX;  // the less, the closer the reference is to the output
  std::string identity;  // a hash that is the same whenever the output differs in the same way
};

// Throws Error for a bad regex line, and DamagedAudio for a reference that is.
Comparison compare(const Sides& sides, const MatchRules& rules);

// A hash of a text once it is scrubbed, up to any line that holds `end_mark`.
std::string identity_of(const Content& text, const MatchRules& rules,
                        std::string_view end_mark = {});

// For a comparison that failed.
Explanation explain(const Sides& sides, const Comparison& comparison, const MatchRules& rules);

}  // namespace assay
