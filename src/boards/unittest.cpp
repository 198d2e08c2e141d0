#include "boards/unittest.hpp"

#include <fmt/format.h>

#include "match/console.hpp"

namespace assay::board {
namespace {

constexpr std::size_t rule_width = 70;
constexpr std::size_t most_unittest_failures = 100;

bool is_rule(std::string_view line, char c) { return line == std::string(rule_width, c); }

// "Ran 3 tests". CPython adds the time.
std::optional<std::uint64_t> tests_ran(std::string_view line) {
  const auto count = consume(line, "Ran ") ? consume_number(line) : std::nullopt;
  return line.starts_with(" test") ? count : std::nullopt;
}

std::uint64_t count_after(std::string_view key, std::string_view line) {
  const std::size_t at = line.find(key);
  if (at == std::string_view::npos) return 0;
  line.remove_prefix(at + key.size());
  return consume_number(line).value_or(0);
}

// Before the summary, each failure is a rule of =, its name, a rule of -, and a traceback.
CheckDifference failures_in(std::span<const ConsoleLine> lines) {
  CheckDifference failures;
  bool is_shown = false;
  for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
    if (is_rule(lines[i].text, '=')) {
      is_shown = failures.checks.size() < most_unittest_failures;
      if (is_shown) failures.checks.push_back({0, clip(lines[++i].text, kibibyte)});
      if (!is_shown) failures.omit(lines[i + 1].text);
    } else if (is_shown && !is_rule(lines[i].text, '-') &&
               failures.checks.back().details.size() < most_unittest_failures) {
      failures.checks.back().details.push_back(clip(lines[i].text, kibibyte));
    }
  }
  return failures;
}

}  // namespace

std::optional<Verdict> failed_unittest(std::string_view output) {
  if (!contains(output, "FAILED")) return std::nullopt;
  const std::vector<ConsoleLine> lines = console_lines(output);
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string& result = lines[i].text;
    const auto ran = tests_ran(lines[i - 1].text);
    if (!ran || (result != "FAILED" && !result.starts_with("FAILED ("))) continue;
    Verdict verdict = failure(Cause::check, fmt::format("unittest ran {}: {}",
                                                        count_of(*ran, "test"), clip(result, 200)));
    verdict.outcome.checks = {
        .total = *ran, .failed = count_after("failures=", result) + count_after("errors=", result)};
    if (CheckDifference failures = failures_in(std::span(lines).first(i)); !failures.checks.empty())
      verdict.differences.emplace_back(std::move(failures));
    return verdict;
  }
  return std::nullopt;
}

std::optional<Verdict> unittest_verdict(std::string_view output) {
  constexpr std::size_t summary_lines = 4;
  const std::vector<std::string_view> lines =
      split_lines(output.substr(output.size() - std::min<std::size_t>(output.size(), kibibyte)));
  if (lines.size() <= summary_lines) return std::nullopt;
  const auto summary = std::span(lines).last(summary_lines);
  const auto ran = tests_ran(summary[1]);
  if (!is_rule(chomp(summary[0]), '-') || !ran || summary[2] != "\n") return std::nullopt;
  const std::string_view result = chomp(summary[3]);
  const std::uint64_t skipped = count_after("skipped=", result);
  const bool is_ok = result == "OK" || result == fmt::format("OK (skipped={})", skipped);
  if (!is_ok && !result.starts_with("FAILED")) return std::nullopt;
  if (auto failed = failed_unittest(output); failed || !is_ok) return failed;
  Verdict verdict = verdict_of(Status::pass);
  verdict.outcome.checks = {.total = *ran, .skipped = skipped};
  if (*ran == 0) verdict.notes.emplace_back("unittest found no tests");
  return verdict;
}

void note_empty_match(Verdict& verdict, std::string_view output) {
  if (verdict.outcome.status != Status::pass || !trim(output).empty()) return;
  verdict.notes.emplace_back(
      "nothing was compared: the script printed nothing, and nothing was expected");
}

}  // namespace assay::board
