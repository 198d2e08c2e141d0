#include "cases/record.hpp"

#include <fmt/format.h>

#include <utility>

#include "diagnosis/source_line.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_assertions = 100;
constexpr std::size_t most_assertion_lines = 200;
constexpr std::size_t longest_assertion_line = 2000;

std::string place_text(std::string_view file, std::size_t line) {
  return file.empty() ? "" : fmt::format("{}:{}: ", file, line);
}

}  // namespace

void add_failure(std::vector<CaseRecord>& failed, std::string_view name, Assertion assertion) {
  if (failed.empty() || failed.back().name != name)
    failed.push_back({.name = std::string(name), .end = CaseRecord::End::failed});
  failed.back().failures.push_back(std::move(assertion));
}

std::optional<Assertion> assertion_at(std::string_view line, std::string_view mark) {
  const std::size_t at = line.find(mark);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view place = line.substr(0, at);
  Assertion assertion{.text = std::string(trim(line.substr(at + mark.size())))};
  if (place.ends_with("unknown file")) return assertion;
  const std::size_t colon = place.rfind(':');
  std::string_view digits = place.substr(colon + 1);
  const std::optional<std::uint64_t> number = consume_number(digits);
  if (colon == std::string_view::npos || !number || !digits.empty()) return std::nullopt;
  assertion.file = place.substr(0, colon);
  assertion.line = *number;
  return assertion;
}

void add_source_line(Verdict& verdict, const std::string& file, std::size_t line,
                     const Texts& places) {
  if (!file.empty() && line != 0) verdict.differences.emplace_back(source_line(file, line, places));
}

void add_assertions(Verdict& verdict, std::span<const Assertion> assertions, const Texts& places) {
  if (assertions.empty()) return;
  if (const auto placed = std::ranges::find_if(assertions, &Assertion::line);
      placed != assertions.end())
    add_source_line(verdict, placed->file, placed->line, places);
  CheckDifference failed;
  for (const Assertion& assertion :
       assertions.first(std::min(assertions.size(), most_assertions))) {
    const std::string file =
        assertion.file.starts_with('/') ? shown_path(assertion.file) : assertion.file;
    FailedCheck& check = failed.checks.emplace_back(0, place_text(file, assertion.line));
    for (bool first = true;
         const std::string_view line : split_lines(trim(assertion.text), most_assertion_lines)) {
      const std::string text = clip(chomp(line), longest_assertion_line);
      (std::exchange(first, false) ? check.line : check.details.emplace_back()) += text;
    }
  }
  for (const Assertion& assertion : assertions.subspan(failed.checks.size()))
    failed.omit(place_text(file_name(assertion.file), assertion.line));
  verdict.differences.emplace_back(std::move(failed));
}

std::string summary_of(std::span<const Assertion> assertions) {
  if (assertions.empty()) return "its framework says that it failed";
  const Assertion& first = assertions.front();
  std::string_view text = trim(first.text);
  const std::string_view headline = text.substr(0, text.find('\n'));
  if (!headline.ends_with(':') && contains(headline, ' ')) text = headline;
  const std::string words = fmt::format("{}", fmt::join(split_words(text), " "));
  return fmt::format(
      "{}{}{}", place_text(file_name(first.file), first.line), clip(words, 100),
      assertions.size() > 1 ? fmt::format(" (and {} more)", assertions.size() - 1) : "");
}

Verdict verdict_on_record(const CaseRecord& record) {
  using End = CaseRecord::End;
  switch (record.end) {
    case End::passed: return verdict_of(Status::pass);
    case End::skipped:
      return verdict_of(Status::skip,
                        record.reason.empty() ? no_skip_reason : clip(record.reason, 1000));
    case End::failed_as_expected:
      return verdict_of(Status::known_bug, fmt::format("known bug ({}): {}", record.reason,
                                                       summary_of(record.failures)));
    case End::passed_unexpectedly:
      return failure(Cause::known_bug_fixed,
                     fmt::format("it passed, but {} says that it fails", record.reason));
    case End::not_set_up:
      return failure(
          Cause::setup,
          fmt::format("{} failed{}{}", record.reason, record.failures.empty() ? "" : ": ",
                      record.failures.empty() ? "" : summary_of(record.failures)));
    default: return failure(Cause::check, summary_of(record.failures));
  }
}

}  // namespace assay
