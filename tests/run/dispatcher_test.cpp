#include "run/dispatcher.hpp"

#include <atomic>
#include <set>

#include "run/queue.hpp"
#include "support.hpp"
#include "sys/clock.hpp"

namespace assay {
namespace {

std::vector<Needs> random_needs() {
  std::vector<Needs> all(number_below(30));
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].resources[cpu_resource] = 1;
    for (const char* lock : {"a", "b"}) {
      if (number_below(3) == 0) all[i].resources[lock] = 1;
    }
    if (number_below(3) == 0) all[i].steps.push_back({"sequence", i / 4});
  }
  return all;
}

RC_GTEST_PROP(Queue, RunsEveryTestOnceWithinItsNeeds, ()) {
  const std::vector<Needs> needs = random_needs();
  Queue queue;
  for (const Needs& each : needs) queue.add(each);
  queue.set_capacity(cpu_resource, 3);
  queue.start();
  std::vector<std::size_t> running;
  std::set<std::size_t> finished;
  while (finished.size() < needs.size()) {
    while (const auto test = queue.take()) running.push_back(*test);
    RC_ASSERT(!running.empty());
    std::map<std::string, std::size_t> used;
    for (const std::size_t test : running) {
      for (const auto& [name, count] : needs[test].resources) used[name] += count;
      for (std::size_t other = 0; other < test / 4 * 4 && !needs[test].steps.empty(); ++other) {
        RC_ASSERT(needs[other].steps.empty() || finished.contains(other));
      }
    }
    RC_ASSERT(used[cpu_resource] <= 3U && used["a"] <= 1U && used["b"] <= 1U);
    std::swap(running[number_below(running.size())], running.back());
    RC_ASSERT(finished.insert(running.back()).second);
    queue.finish(running.back());
    running.pop_back();
  }
}

TEST(Queue, PassesOverATestThatWaitsForALock) {
  Queue queue;
  for (const char* resource : {"lock", "lock", "other"}) queue.add({{{resource, 1}}});
  queue.start();
  EXPECT_EQ(queue.take(), 0U);
  EXPECT_EQ(queue.take(), 2U);
  EXPECT_EQ(queue.take(), std::nullopt);
}

class FaultyExecutor final : public Executor {
 public:
  explicit FaultyExecutor(std::function<Verdict(std::size_t)> run) : run_(std::move(run)) {}
  Needs needs(std::size_t /*index*/) const override { return {{{cpu_resource, 1}}}; }
  Verdict execute(std::size_t index, const std::stop_token& /*stop*/) override {
    return run_(index);
  }

  std::vector<Status> statuses(std::size_t count, const DispatchOptions& options) {
    std::multimap<std::size_t, Status> finished;
    const auto note = [&](const Event& event) {
      if (const auto* end = std::get_if<TestFinished>(&event)) {
        finished.emplace(end->index, end->verdict.outcome.status);
      }
    };
    dispatch(count, *this, note, options);
    std::vector<Status> result;
    for (const auto& entry : finished) result.push_back(entry.second);
    return result;
  }

 private:
  std::function<Verdict(std::size_t)> run_;
};

TEST(Dispatcher, RunsFewerAtOnceInAShortageAndFailsNone) {
  std::atomic<int> running = 0;
  FaultyExecutor executor([&](std::size_t) {
    const bool room = ++running <= 2;
    if (room) sleep_seconds(0.002);
    --running;
    if (!room) throw Shortage("no descriptors");
    return verdict_of(Status::pass);
  });
  EXPECT_EQ(executor.statuses(40, {.jobs = 8}), std::vector(40, Status::pass));
}

TEST(Dispatcher, FailsOnlyTheTestThatThrows) {
  FaultyExecutor executor([](std::size_t index) {
    if (index == 1) throw std::bad_alloc();
    return verdict_of(Status::pass);
  });
  EXPECT_THAT(executor.statuses(3, {}), ElementsAre(Status::pass, Status::fail, Status::pass));
  EXPECT_THAT(executor.statuses(3, {.fail_fast = true}),
              ElementsAre(Status::pass, Status::fail, Status::not_run));
}

}  // namespace
}  // namespace assay
