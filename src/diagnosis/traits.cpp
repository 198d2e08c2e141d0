#include "diagnosis/traits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <cstring>
#include "match/regex.hpp"
#include "sys/content_hash.hpp"

namespace assay {
namespace {

constexpr std::size_t most_named_checks = 20;
constexpr std::size_t longest_trait = 200;
constexpr std::size_t hash_digits = 16;

void add_checks(const Verdict& verdict, const std::string& root, Texts& traits) {
  Texts lines;
  std::string rest;
  std::uint64_t more = 0;
  for (const Difference& difference : verdict.differences) {
    const auto* failed = std::get_if<CheckDifference>(&difference);
    if (failed == nullptr) continue;
    for (const FailedCheck& check : failed->checks) lines.push_back(steady_text(check.line, root));
    if (failed->omitted == 0) continue;
    if (failed->omitted_hash == 0) traits.emplace_back(unknown_trait);
    more += failed->omitted;
    rest += fmt::format("{}\n", failed->omitted_hash);
  }
  // Threads may fail in any order.
  std::ranges::sort(lines, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (i < most_named_checks) {
      traits.push_back(std::move(lines[i]));
    } else {
      ++more;
      rest += lines[i] + "\n";
    }
  }
  if (more != 0) traits.push_back(hashed_trait(count_of(more, "more check"), rest));
}

}  // namespace

std::string output_trait(std::string_view identity) {
  return fmt::format("output {}", identity.substr(0, hash_digits));
}

std::string hashed_trait(std::string_view name, std::string_view text) {
  return fmt::format("{} {}", name, content_hash(text).substr(0, hash_digits));
}

std::string steady_text(std::string_view text, const std::string& root) {
  static const Regex address(R"(\b0x[0-9a-f]{6,}\b)", Regex::Unit::byte);
  static const Regex fleeting(
      R"( \(output line \d+\)| # time=\S+|(?<=timeout) after [\d.e+]+s|)"
      R"((?<=/assay-|/cramtests-)\w{6}\b|(?<=/runs/)\d+/\d+/(?:views/)?\d+|^[^\s:]*/(?=[^\s:/]+:\d+:))",
      Regex::Unit::byte);
  const std::string inside =
      root.size() > 1 ? replace_all(text, root + "/", "") : std::string(text);
  std::string steady = fleeting.replace_all(address.replace_all(inside, "0x"), "");
  return steady.size() <= longest_trait ? steady
                                        : hashed_trait(clip(steady, longest_trait), steady);
}

void complete_traits(Verdict& verdict, const std::string& root) {
  const Outcome& outcome = verdict.outcome;
  const Texts given = std::exchange(verdict.traits, {});
  if (outcome.status != Status::fail) return;
  Texts& traits = verdict.traits;
  traits.emplace_back(name_of(outcome.cause));
  add_checks(verdict, root, traits);
  // Beside the checks, it would only add how many have passed.
  if (outcome.cause != Cause::check || traits.size() == 1) {
    // A list's line moves when another is added above it.
    static const Regex line_of_list(R"(^[^:]*\.txt:\d+: )", Regex::Unit::byte);
    traits.insert(traits.begin() + 1,
                  steady_text(line_of_list.replace_all(outcome.message, ""), root));
  } else if (verdict.broke_down || verdict.stops_run) {
    traits.emplace_back("it broke down");
  }
  if ((outcome.cause == Cause::signal || outcome.cause == Cause::timeout) &&
      outcome.checks.total != 0)
    traits.push_back("after " + count_of(outcome.checks.total, "check"));
  for (const Part& part : outcome.parts) {
    if (part.status == Status::fail)
      traits.push_back(steady_text(fmt::format("{}: {}", part.name, part.message), root));
  }
  for (const std::string& trait : given) traits.push_back(steady_text(trait, root));
}

}  // namespace assay
