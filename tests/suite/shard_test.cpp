#include "suite/shard.hpp"

#include <set>

#include "support.hpp"

namespace assay {
namespace {

RC_GTEST_PROP(Shards, AreDisjointCompleteAndBalanced, ()) {
  const auto plain = std::make_shared<const Settings>();
  const auto serial =
      std::make_shared<const Settings>(Settings{.suite = "s", .values = {{"serial", true}}});
  std::vector<assay::Test> all(number_below(40));
  Timings timings;
  double longest = 100;  // a bundle
  double serial_time = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    all[i] = {.id = TestId(std::to_string(i)), .settings = number_below(8) == 0 ? serial : plain};
    timings[all[i].id.file] = static_cast<double>(1 + number_below(100));
    if (all[i].settings == serial)
      longest = std::max(longest, serial_time += timings[all[i].id.file]);
  }
  const std::size_t count = 1 + number_below(6);
  std::set<std::string> seen;
  std::set<std::string> plans;
  std::set<std::size_t> serial_shards;
  std::set<double> loads;
  for (std::size_t number = 1; number <= count; ++number) {
    std::vector<assay::Test> own = all;
    plans.insert(keep_shard(own, number, count, timings).plan);
    double load = 0;
    for (const assay::Test& test : own) {
      RC_ASSERT(seen.insert(test.id.text()).second);
      if (test.settings == serial) serial_shards.insert(number);
      load += timings[test.id.text()];
    }
    loads.insert(load);
  }
  RC_ASSERT(seen.size() == all.size() && plans.size() == 1U && serial_shards.size() <= 1U);
  RC_ASSERT(*loads.rbegin() - *loads.begin() <= longest);
}

}  // namespace
}  // namespace assay
