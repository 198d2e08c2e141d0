#include "cases/failed_cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include <set>
#include "diagnosis/traits.hpp"
#include "diagnosis/witness.hpp"
#include "match/console.hpp"
#include "sys/path.hpp"

namespace assay {
namespace {

constexpr std::size_t most_named = 5;

std::string output_in(const Verdict& verdict) {
  for (const Difference& difference : verdict.differences) {
    const auto* excerpt = std::get_if<Excerpt>(&difference);
    if (excerpt != nullptr) return end_of_output(*excerpt);
  }
  return {};
}

}  // namespace

void name_failed_cases(Verdict& verdict, const Test& test,
                       std::span<const Framework* const> frameworks) {
  const std::string output = without_colours(output_in(verdict));
  for (const Framework* framework : frameworks) {
    std::vector<CaseRecord> records = framework->failures_in(output);
    std::set<std::string> seen{""};
    std::erase_if(records,
                  [&](const CaseRecord& record) { return !seen.insert(record.name).second; });
    if (records.empty()) continue;
    Texts names;
    std::vector<Assertion> assertions;
    std::string later_places;
    for (CaseRecord& record : records) {
      if (names.size() < most_named) names.push_back(clip(record.name, 200));
      if (record.failures.empty()) record.failures.push_back({.text = "it never ended"});
      for (const Assertion& later : std::span(record.failures).subspan(1))
        later_places += fmt::format("{} {}:{}\n", record.name, file_name(later.file), later.line);
      Assertion& first = assertions.emplace_back(std::move(record.failures.front()));
      first.text = fmt::format("in {}\n{}", record.name, first.text);
    }
    verdict.outcome.message +=
        fmt::format("; {} failed: {}{}", count_of(records.size(), "case"), fmt::join(names, ", "),
                    records.size() > most_named ? ", …" : "");
    if (!later_places.empty())
      verdict.traits.push_back(hashed_trait("more assertions", later_places));
    const std::vector<Difference> others = std::exchange(verdict.differences, {});
    add_assertions(verdict, assertions, {std::string(folder_of(test.path))});
    std::ranges::copy(others, std::back_inserter(verdict.differences));
    return;
  }
}

}  // namespace assay
