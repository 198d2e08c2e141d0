#include "suite/shard.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <queue>
#include "model/prerequisites.hpp"
#include "settings/core_keys.hpp"

namespace assay {
namespace {

// Tests that must stay together. Times are whole microseconds, which add up alike on every machine.
struct Bundle {
  std::vector<std::size_t> tests;
  std::uint64_t time = 0;
};

std::uint64_t microseconds(double seconds) {
  return std::llround(std::clamp(seconds, 1e-6, 1e7) * 1e6);
}

// What a test is taken to need if the timings lack it.
double median_of(const Timings& timings) {
  std::vector<double> all;
  for (const auto& [name, seconds] : timings) all.push_back(seconds);
  std::ranges::sort(all);
  return all.empty() ? 1 : all[all.size() / 2];
}

std::vector<Bundle> bundles_of(std::span<const Test> tests, const Timings& timings) {
  const double usual = median_of(timings);
  const std::vector<std::size_t> leaders = TiedTests(tests).clusters({&Ties::after, &Ties::brings});
  // What one test of a cluster must stay with, all of them must.
  std::vector<bool> ordered(tests.size());
  std::vector<bool> in_turn(tests.size());
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (tests[i].settings->stage || core_keys.serial.of(tests[i])) ordered[leaders[i]] = true;
    if (tests[i].ties && tests[i].ties->in_turn) in_turn[leaders[i]] = true;
  }
  std::map<std::tuple<bool, std::string, std::string>, Bundle> by_name;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const Test& test = tests[i];
    const std::size_t leader = leaders[i];
    const std::string name = ordered[leader]   ? test.settings->suite
                             : in_turn[leader] ? test.id.file
                                               : tests[leader].id.text();
    Bundle& bundle = by_name[{ordered[leader], name, test.variant}];
    const auto timing = timings.find(label(test));
    bundle.tests.push_back(i);
    bundle.time += microseconds(timing != timings.end() ? timing->second : usual);
  }
  std::vector<Bundle> bundles;
  bundles.reserve(by_name.size());
  for (auto& [name, bundle] : by_name) bundles.push_back(std::move(bundle));
  std::ranges::stable_sort(bundles, std::greater{}, &Bundle::time);
  return bundles;
}

}  // namespace

Shard keep_shard(std::vector<Test>& tests, std::size_t number, std::size_t count,
                 const Timings& timings) {
  // The longest bundle that is left goes to the shard that has the least so far.
  using Load = std::pair<std::uint64_t, std::size_t>;
  std::priority_queue<Load, std::vector<Load>, std::greater<>> loads;
  for (std::size_t each = 1; each <= std::min(count, tests.size()); ++each) loads.emplace(0, each);
  Shard shard{number, count, tests.size()};
  std::string plan;
  for (const Bundle& bundle : bundles_of(tests, timings)) {
    const auto [load, owner] = loads.top();
    loads.pop();
    loads.emplace(load + bundle.time, owner);
    for (const std::size_t test : bundle.tests) {
      plan += fmt::format("{} {}\n", owner, label(tests[test]));
      if (owner == number) shard.places.push_back(test);
    }
  }
  shard.plan = fmt::format("{:08x}", stable_hash(plan));
  std::ranges::sort(shard.places);
  std::vector<Test> own;
  own.reserve(shard.places.size());
  for (const std::size_t place : shard.places) own.push_back(std::move(tests[place]));
  tests = std::move(own);
  return shard;
}

}  // namespace assay
