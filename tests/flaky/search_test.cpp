#include "flaky/search.hpp"

#include <numeric>
#include <random>

#include "support.hpp"

namespace assay {
namespace {

FlakyFinding search_among(std::size_t count, const std::function<bool(const Trial&)>& fails) {
  Suspects suspects{std::vector<std::size_t>(count), {}, *rc::gen::arbitrary<bool>()};
  std::iota(suspects.before.begin(), suspects.before.end(), 0);
  suspects.beside = suspects.before;
  return find_cause(
      suspects, 10, [&](const Trial& trial) { return TrialResult{fails(trial)}; },
      [](const TrialCount& /*count*/) {});
}

RC_GTEST_PROP(FlakySearch, NamesTheOneTestThatMakesItFail, ()) {
  const std::size_t count = 1 + number_below(200);
  const std::size_t culprit = number_below(count);
  const auto company = *rc::gen::element(Trial::Company::before, Trial::Company::beside);
  const FlakyFinding finding = search_among(count, [&](const Trial& trial) {
    return trial.company == company && std::ranges::count(trial.others, culprit) != 0;
  });
  RC_ASSERT(finding.kind == FlakyFinding::Kind::others &&
            finding.together.trial.company == company);
  RC_ASSERT(finding.together.trial.others == std::vector{culprit});
}

RC_GTEST_PROP(FlakySearch, KeepsBothIfItTakesTwo, ()) {
  const std::size_t count = 2 + number_below(50);
  const std::set needed{number_below(count), number_below(count)};
  const FlakyFinding finding = search_among(
      count, [&](const Trial& trial) { return std::ranges::includes(trial.others, needed); });
  RC_ASSERT(finding.kind == FlakyFinding::Kind::others &&
            std::ranges::includes(finding.together.trial.others, needed));
}

TEST(FlakySearch, SeldomBlamesAnotherForATestThatFailsAtRandom) {
  std::mt19937 dice(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (const unsigned percent : {5, 20, 50}) {
    int blamed = 0;
    for (int i = 0; i < 1000; ++i) {
      const auto run = [&](const Trial& /*trial*/) { return TrialResult{dice() % 100 < percent}; };
      const FlakyFinding finding =
          find_cause({{0, 1, 2}, {2}}, 10, run, [](const TrialCount& /*count*/) {});
      blamed += finding.kind == FlakyFinding::Kind::others ? 1 : 0;
    }
    EXPECT_LT(blamed, 20) << percent;
  }
}

TEST(FlakySearch, ChanceIsThatOfFishersExactTest) {
  EXPECT_NEAR(chance_of({{}, 3, 4}, {{}, 1, 4}), 17.0 / 70, 1e-9);
  EXPECT_NEAR(chance_of({{}, 4, 4}, {{}, 0, 4}), 1.0 / 70, 1e-9);
  EXPECT_NEAR(chance_of({{}, 0, 4}, {{}, 2, 4}), 1, 1e-9);
}

}  // namespace
}  // namespace assay
