#include "formats/tap/problem.hpp"

#include <fmt/format.h>

#include "model/text.hpp"

namespace assay::tap {
namespace {

std::string problem_text(const Problem& problem) {
  using enum Problem::Kind;
  const std::uint64_t a = problem.a;
  const std::uint64_t b = problem.b;
  switch (problem.kind) {
    case no_plan: return "no plan (1..N) in the output";
    case second_plan: return "more than one plan";
    case plan_in_middle: return fmt::format("the plan 1..{} is in the middle of the checks", a);
    case wrong_count: return fmt::format("planned {} but ran {}", count_of(a, "check"), b);
    case out_of_sequence: return fmt::format("check number {} where {} was due", a, b);
    case repeated_number: return fmt::format("check number {} is repeated", a);
    case outside_plan: return fmt::format("check number {} is outside the plan 1..{}", a, b);
    case late_version: return "the TAP version must come before the plan and the checks";
    case old_version:
    case new_version: return fmt::format("TAP version {} cannot be declared: use 13 or 14", a);
    case not_tap: return fmt::format(R"(not TAP, under pragma +strict: "{}")", problem.text);
    case other: break;
  }
  return problem.text;
}

}  // namespace

std::string describe(const Problem& problem) {
  const std::string text = problem_text(problem);
  return problem.line == 0 ? text : fmt::format("{} (output line {})", text, problem.line);
}

}  // namespace assay::tap
