#include "run/order.hpp"

#include <algorithm>
#include <numeric>
#include <random>
#include "settings/core_keys.hpp"

namespace assay {
namespace {

// Below this, differences in time are noise.
constexpr double short_test = 0.04;

std::vector<std::size_t> listed_order(std::size_t count) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

}  // namespace

std::vector<std::size_t> order_by_past(std::span<const Past> pasts) {
  std::vector<std::size_t> order = listed_order(pasts.size());
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) {
    const Past& past = pasts[index];
    return std::tuple(has_failed(past.status), past.status == Status::not_run,
                      past.seconds < short_test ? 0 : past.seconds);
  });
  return order;
}

void heed_harnesses(std::span<const Test> tests, std::size_t jobs,
                    std::vector<std::size_t>& order) {
  // Sorts those that count among the places that they have.
  const auto sort_some = [&](const auto& counts, const auto& key) {
    const auto is_meant = [&](std::size_t index) { return counts(tests[index]); };
    std::vector<std::size_t> some;
    std::ranges::copy_if(order, std::back_inserter(some), is_meant);
    std::ranges::stable_sort(some, {}, key);
    auto next = some.begin();
    for (std::size_t& index : order) {
      if (is_meant(index)) index = *next++;
    }
  };
  sort_some([](const Test& test) { return test.ties != nullptr; },
            [&](std::size_t index) { return -tests[index].ties->priority; });
  sort_some(
      [&](const Test& test) {
        if (test.as_case && (jobs == 1 || core_keys.serial.of(test))) return true;
        return test.ties && (jobs == 1 || test.ties->alone || !test.ties->locks.empty());
      },
      std::identity());
}

std::vector<std::size_t> shuffled_order(std::size_t count, std::uint64_t seed) {
  std::vector<std::size_t> order = listed_order(count);
  // std::shuffle may differ between standard libraries; this generator may not.
  std::mt19937_64 random(seed);
  for (std::size_t left = count; left > 1; --left)
    std::swap(order[left - 1], order[random() % left]);
  return order;
}

}  // namespace assay
