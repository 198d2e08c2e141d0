#include "formats/atf/judging.hpp"

#include <fmt/format.h>

#include "formats/ending.hpp"

namespace assay::atf {
namespace {

constexpr std::size_t longest_reason = 2000;
constexpr std::size_t most_failed_checks = 100;

Verdict broken(std::string message) {
  Verdict verdict = failure(Cause::protocol, std::move(message));
  verdict.broke_down = true;
  return verdict;
}

// "KIND", "KIND: REASON" or "KIND(NUMBER): REASON".
struct AtfResult {
  std::string_view kind;
  std::optional<std::uint64_t> number;
  std::string reason;
};

std::optional<AtfResult> read_result(std::string_view text) {
  if (text.empty() || text.find('\n') != text.size() - 1) return std::nullopt;
  text.remove_suffix(1);
  AtfResult result{text.substr(0, text.find_first_of(":("))};
  text.remove_prefix(result.kind.size());
  if (result.kind == "passed") return text.empty() ? std::optional(result) : std::nullopt;
  const bool takes_number = result.kind == "expected_exit" || result.kind == "expected_signal";
  if (takes_number && consume(text, "(")) {
    result.number = consume_number(text);
    if (!result.number || !consume(text, ")")) return std::nullopt;
  }
  const bool is_known =
      takes_number ||
      contains(" broken expected_death expected_failure expected_timeout failed skipped ",
               fmt::format(" {} ", result.kind));
  if (!is_known || contains(result.kind, ' ') || !consume(text, ": ") ||
      (text.empty() && !takes_number))
    return std::nullopt;
  result.reason = clip(text, longest_reason);
  return result;
}

bool is_as_expected(const AtfResult& result, const Ending& ending) {
  const bool fits = !result.number || std::cmp_equal(*result.number, ending.code);
  if (ending.kind == Ending::Kind::timed_out) return result.kind == "expected_timeout";
  if (result.kind == "expected_exit") return ending.kind == Ending::Kind::exited && fits;
  if (result.kind == "expected_signal") return ending.kind == Ending::Kind::signalled && fits;
  return result.kind == "expected_death" ||
         (result.kind == "expected_failure" && ending.succeeded());
}

}  // namespace

Verdict verdict_on_result(const std::optional<std::string>& text, const Ending& ending,
                          const std::optional<Verdict>& abnormal) {
  const bool was_ended =
      ending.kind == Ending::Kind::stopped || ending.kind == Ending::Kind::flooded;
  const std::optional<AtfResult> result = text && !was_ended ? read_result(*text) : std::nullopt;
  if (result && is_as_expected(*result, ending))
    return verdict_of(Status::known_bug,
                      fmt::format("known bug ({}): {}", result->kind, result->reason));
  if (abnormal && (!result || ending.kind != Ending::Kind::exited)) return *abnormal;
  if (!result) {
    return broken(
        fmt::format("it {}, and its result file {}", ending_text(ending),
                    !text ? "is missing" : fmt::format(R"(is damaged: "{}")", clip(*text, 100))));
  }
  if (result->kind == "passed" && ending.code == 0) return verdict_of(Status::pass);
  if (result->kind == "skipped" && ending.code == 0)
    return verdict_of(Status::skip, result->reason);
  if (result->kind == "failed" && ending.code == 1) {
    // That is how the libraries say that an expected failure did not come.
    const bool is_fixed =
        result->reason.starts_with("Test case was expect") &&
        (contains(result->reason, "none were raised") || contains(result->reason, "continued"));
    return failure(is_fixed ? Cause::known_bug_fixed : Cause::check, result->reason);
  }
  return broken(fmt::format(R"(it {}, but its result is "{}")", ending_text(ending),
                            clip(trim(*text), longest_reason)));
}

void KyuaTap::add(std::string_view bytes) {
  lines_.feed(bytes, [this](std::string_view line) { read_line(line); });
}

void KyuaTap::read_line(std::string_view line) {
  if (!problem_.empty()) return;
  if (line.ends_with('\r')) line.remove_suffix(1);
  line = line.substr(0, line.find('\0'));
  std::string_view rest = line;
  const bool is_not = consume(rest, "not ");
  if (consume(rest, "ok") && !rest.empty() && contains(" \t-", rest.front())) {
    ++checks_.total;
    if (!is_not || contains(lower(line), "todo") || contains(lower(line), "skip")) return;
    if (++checks_.failed > most_failed_checks) return failed_.omit(line);
    failed_.checks.push_back({0, clip(line, longest_reason)});
  } else if (line.starts_with("Bail out!")) {
    problem_ = clip(line, longest_reason);
  } else {
    read_plan(line);
  }
}

void KyuaTap::read_plan(std::string_view line) {
  std::string_view rest = line;
  const std::optional<std::uint64_t> first = consume_number(rest);
  const std::optional<std::uint64_t> last =
      first && consume(rest, "..") ? consume_number(rest) : std::nullopt;
  if (!first || !last) return;
  const std::size_t skip = lower(rest).find("skip");
  if (planned_) {
    problem_ = "it has two plans";
  } else if (skip == std::string::npos ? *first > *last : *first != 1 || *last != 0) {
    problem_ = fmt::format(R"(Kyua does not take the plan "{}")", clip(line, 100));
  } else if (skip != std::string::npos) {
    skip_reason_ = trim(rest.substr(std::min(rest.find_first_of(" \t", skip), rest.size())));
  }
  planned_ = *last - *first + 1;
}

Verdict KyuaTap::finish(int exit_code) {
  read_line(lines_.rest());
  Verdict verdict = verdict_of(Status::pass);
  if (!problem_.empty() || !planned_) {
    verdict = broken(problem_.empty() ? "it has no plan" : problem_);
  } else if (skip_reason_) {
    return verdict_of(Status::skip, skip_reason_->empty() ? "no reason given"
                                                          : clip(*skip_reason_, longest_reason));
  } else if (*planned_ != checks_.total) {
    verdict = broken(
        fmt::format("it planned {}, and ran {}", count_of(*planned_, "check"), checks_.total));
  } else if (checks_.failed != 0) {
    verdict = failure(Cause::check, fmt::format("{} of {} failed", checks_.failed,
                                                count_of(checks_.total, "check")));
  } else if (exit_code != 0) {
    verdict = failure(Cause::exit_code, exit_code_text(exit_code));
  }
  verdict.outcome.checks = checks_;

  if (checks_.failed != 0) verdict.differences.emplace_back(std::move(failed_));
  return verdict;
}

}  // namespace assay::atf
