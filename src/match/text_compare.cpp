#include "match/text_compare.hpp"

#include <algorithm>
#include <array>

#include "match/likeness.hpp"
#include "match/line_reader.hpp"
#include "match/normaliser.hpp"

namespace assay {
namespace {

std::optional<std::uint64_t> first_different_byte(const Content& expected, const Content& actual) {
  std::array<char, 64 * kibibyte> expected_block;
  std::array<char, 64 * kibibyte> actual_block;
  const std::uint64_t size = std::max(expected.size(), actual.size());
  for (std::uint64_t offset = 0; offset < size; offset += expected_block.size()) {
    const std::string_view left = expected.read(offset, expected_block);
    const std::string_view right = actual.read(offset, actual_block);
    if (left != right) return offset + (std::ranges::mismatch(left, right).in1 - left.begin());
  }
  return std::nullopt;
}

// `accept` stores scrubbed text, and a rule may match its own replacement. So a reference line
// counts both as it stands and scrubbed.
class LineMatcher {
 public:
  explicit LineMatcher(const MatchRules& rules)
      : rules_(rules), scrubbed_(rules), plain_({.exact_line_ends = rules.exact_line_ends}) {}

  bool matches(std::string_view expected, std::string_view actual) {
    if (expected.empty() || actual.empty()) return false;
    const std::string_view seen = scrubbed_.apply(actual, actual_storage_);
    return alike(plain_.apply(expected, expected_storage_), seen, rules_) ||
           (!rules_.scrub.empty() &&
            alike(scrubbed_.apply(expected, expected_storage_), seen, rules_));
  }

 private:
  const MatchRules& rules_;
  Normaliser scrubbed_;
  Normaliser plain_;
  std::string expected_storage_;
  std::string actual_storage_;
};

}  // namespace

Comparison compare_text(const Content& expected, const Content& actual, const MatchRules& rules) {
  const auto first_byte = first_different_byte(expected, actual);
  if (!first_byte) return {.matches = true};

  Comparison result{.first_byte = *first_byte};
  const std::size_t bom = forgiven_bom(expected, actual, rules);
  LineReader expected_lines(expected, bom);
  LineReader actual_lines(actual, 0);
  LineMatcher matcher(rules);
  std::array<LinePlace, context_lines + 1> recent;
  bool line_ends_differ = false;
  for (std::uint64_t index = 0;; ++index) {
    recent[index % recent.size()] = {index + 1, expected_lines.offset(), actual_lines.offset()};
    const std::string_view left = expected_lines.next();
    const std::string_view right = actual_lines.next();
    result.binary = expected_lines.binary() || actual_lines.binary();
    if (result.binary) return result;
    if (left.empty() && right.empty()) break;
    if (left == right) continue;
    if (!matcher.matches(left, right)) {
      result.context = recent[(index - std::min(index, context_lines)) % recent.size()];
      return result;
    }
    line_ends_differ = line_ends_differ || left.ends_with("\r\n") != right.ends_with("\r\n");
  }
  result.matches = true;
  if (line_ends_differ) result.notes.emplace_back("line ends differ (CRLF against LF)");
  if (bom != 0) result.notes.emplace_back("the reference starts with a byte-order mark");
  return result;
}

}  // namespace assay
