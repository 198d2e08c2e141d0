// Decides whether an output matches what was expected. It streams, so size does not matter.
#pragma once

#include "model/settings.hpp"
#include "sys/content.hpp"

namespace assay {

// The start of a line in both texts.
struct LinePlace {
  std::uint64_t line = 1;
  std::uint64_t expected_offset = 0;
  std::uint64_t actual_offset = 0;
};

struct Comparison {
  bool matches = false;
  std::vector<std::string> notes;  // what was forgiven
  // If it does not match:
  bool binary = false;
  std::uint64_t first_byte = 0;  // the first that differs
  LinePlace context;             // a few lines before the first line that differs
};

// Lines of unchanged text around a change in a diff.
inline constexpr std::size_t context_lines = 3;

Comparison compare(const Content& expected, const Content& actual, const TextRules& rules);

}  // namespace assay
