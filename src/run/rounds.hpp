// Runs tests more than once: failures again for `retries`, or all of them for --repeat. Each round
// has an executor of its own, so fixtures, boards and earlier stages start afresh.
#pragma once

#include "run/dispatcher.hpp"

namespace assay {

// `attempt` counts from 1, and is never the same twice in a run.
using MakeExecutor =
    std::function<std::unique_ptr<Executor>(std::span<const Test> tests, std::size_t attempt)>;

// With `repeat` above 1, nothing is retried. Returns the last `attempt` that it used.
std::size_t run_in_rounds(std::span<const Test> tests, std::size_t repeat,
                          const MakeExecutor& make_executor, const Listener& listener,
                          const DispatchOptions& options);

}  // namespace assay
