// Runs tests a second time before their output is recorded: output that changes by itself would
// make a reference that never matches.
#pragma once

#include "run/dispatcher.hpp"
#include "workflow/accept.hpp"

namespace assay {

// Turns each decision whose test prints something else this time into a refusal, and shows why.
// `all` are the tests of the run, of which earlier stages run again too.
void refuse_unstable(
    std::span<Decision> decisions, std::span<const Test> all,
    const std::function<std::unique_ptr<Executor>(std::span<const Test>)>& executor_for,
    DispatchOptions dispatching, Page& page);

}  // namespace assay
