// Does several things at once.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <future>
#include <vector>

namespace assay {

// Calls `action` with each number below `count`, all at once.
inline void in_parallel(std::size_t count, const std::function<void(std::size_t)>& action) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < count; ++i)
    others.push_back(std::async(std::launch::async, action, i));
  if (count != 0) action(0);
  for (std::future<void>& other : others) other.get();
}

// The same, with at most `threads` calls at a time.
inline void in_parallel(std::size_t count, std::size_t threads,
                        const std::function<void(std::size_t)>& action) {
  std::atomic<std::size_t> next = 0;
  in_parallel(std::min(count, threads), [&](std::size_t /*thread*/) {
    for (std::size_t i = next++; i < count; i = next++) action(i);
  });
}

// Starts work on so many bytes in a thread, if they are worth one. Otherwise get() does it.
template <typename Work>
auto aside_if_large(std::uint64_t bytes, Work work) {
  constexpr std::uint64_t worth_a_thread = 1 << 20;
  return std::async(
      std::launch::deferred | (bytes >= worth_a_thread ? std::launch::async : std::launch{}),
      std::move(work));
}

}  // namespace assay
