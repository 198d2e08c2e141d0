#include "run/batcher.hpp"

#include <algorithm>
#include <numeric>

#include "support.hpp"

namespace assay {
namespace {

// Plays a run of one program on these slots. Returns when the last ends, and the number of batches.
std::pair<double, std::size_t> play(std::vector<double> seconds, std::size_t slots,
                                    double start_up) {
  std::ranges::sort(seconds, std::greater{});
  const std::vector tests(
      seconds.size(),
      assay::Test{.settings = std::make_shared<Settings>(),
                  .as_case = std::make_shared<ProgramCase>(ProgramCase{.family = 1})});
  std::vector<Past> pasts;
  pasts.reserve(seconds.size());
  for (const double each : seconds) pasts.push_back({.status = Status::pass, .seconds = each});
  std::vector<std::size_t> round(tests.size());
  std::iota(round.begin(), round.end(), 0);
  Batcher batcher(tests, pasts, round);
  std::vector<double> busy_until(slots);
  std::size_t batches = 0;
  for (std::size_t next = 0; next < tests.size(); ++batches) {
    double& slot = *std::ranges::min_element(busy_until);
    batcher.note_taken(next);
    const auto admits = batcher.filler_for(next, slots);
    slot += start_up + seconds[next++];
    while (next < tests.size() && admits(next)) slot += seconds[next++];
  }
  return {std::ranges::max(busy_until), batches};
}

RC_GTEST_PROP(Batcher, KeepsAllSlotsBusyToTheEnd, ()) {
  const auto slots = *rc::gen::inRange<std::size_t>(1, 9);
  const auto seconds = *rc::gen::container<std::vector<double>>(
      300, rc::gen::map(rc::gen::inRange(1, 100), [](int ms) { return ms / 1000.0; }));
  const double even_share =
      std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(slots);
  RC_ASSERT(play(seconds, slots, 0).first <= even_share + std::ranges::max(seconds));
}

TEST(Batcher, GivesTrivialCasesFewProcesses) {
  EXPECT_EQ(play(std::vector<double>(100, 0), 8, 0.002).second, 1U);
  EXPECT_LT(play(std::vector<double>(20'000, 0), 2, 0.002).second, 20U);
}

}  // namespace
}  // namespace assay
