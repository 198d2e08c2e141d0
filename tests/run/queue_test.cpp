#include "run/queue.hpp"

#include <set>

#include "support.hpp"

namespace assay {
namespace {

std::vector<Needs> random_needs() {
  std::vector<Needs> all(number_below(30));
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i].resources[cpu_resource] = 1;
    if (number_below(4) == 0) all[i].resources = {{"boards", 1 + number_below(2)}};
    if (number_below(4) == 0) all[i].group = "fixture";
    for (const char* lock : {"a", "b"}) {
      if (number_below(3) == 0) all[i].locks.emplace_back(lock);
    }
    if (number_below(3) == 0) all[i].steps.push_back({"sequence", i / 4});
  }
  return all;
}

RC_GTEST_PROP(Queue, RunsEveryTestOnceWithinItsNeeds, ()) {
  const std::vector<Needs> needs = random_needs();
  std::vector<Counts> sites{{{cpu_resource, 3}}, {{cpu_resource, 1}, {"boards", 2}}};
  Queue queue(sites.size());
  for (const Needs& each : needs) queue.add(each);
  for (std::size_t site = 0; site < sites.size(); ++site) queue.set_capacities(site, sites[site]);
  queue.start();
  std::vector<Placement> running;
  std::set<std::size_t> finished;
  std::set<std::size_t> group_sites;
  while (finished.size() < needs.size()) {
    while (const auto placement = queue.take()) running.push_back(*placement);
    RC_ASSERT(!running.empty());
    std::vector<Counts> used(sites.size());
    std::set<std::string> held;
    for (const Placement& each : running) {
      const Needs& own = needs[each.test];
      for (const auto& need : own.resources) {
        used[each.site][need.first] += need.second;
        RC_ASSERT(used[each.site][need.first] <= sites[each.site][need.first]);
      }
      for (const std::string& lock : own.locks) RC_ASSERT(held.insert(lock).second);
      if (!own.group.empty()) group_sites.insert(each.site);
      for (std::size_t other = 0; other < each.test / 4 * 4 && !own.steps.empty(); ++other) {
        RC_ASSERT(needs[other].steps.empty() || finished.contains(other));
      }
    }
    RC_ASSERT(group_sites.size() <= 1U);
    std::swap(running[number_below(running.size())], running.back());
    RC_ASSERT(finished.insert(running.back().test).second);
    queue.finish(running.back());
    running.pop_back();
  }
}

TEST(Queue, PassesOverATestThatWaitsForALock) {
  Queue queue(1);
  for (const char* lock : {"lock", "lock", "other"}) queue.add({.locks = {lock}});
  queue.start();
  EXPECT_EQ(queue.take().value().test, 0U);
  EXPECT_EQ(queue.take().value().test, 2U);
  EXPECT_FALSE(queue.can_take());
}

}  // namespace
}  // namespace assay
