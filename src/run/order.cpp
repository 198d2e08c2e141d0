#include "run/order.hpp"

#include <algorithm>
#include <numeric>
#include <random>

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
  std::vector<std::size_t> tied;
  std::ranges::copy_if(order, std::back_inserter(tied),
                       [&](std::size_t index) { return tests[index].ties != nullptr; });
  if (jobs == 1) {
    std::ranges::sort(tied);
  } else {
    std::ranges::stable_sort(tied, std::greater{},
                             [&](std::size_t index) { return tests[index].ties->priority; });
  }
  auto next = tied.begin();
  for (std::size_t& index : order) {
    if (tests[index].ties) index = *next++;
  }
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
