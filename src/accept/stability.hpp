// Runs tests a second time before their output is recorded: output that changes by itself would
// make a reference that never matches.
#pragma once

#include "formats/acceptance.hpp"
#include "report/page.hpp"
#include "run/dispatcher.hpp"

namespace assay {

// For each failure that would be recorded, but that prints something else this time, the reason to
// refuse it. It shows the difference. `results` are those of the run, of which earlier stages run
// again too.
std::map<const Result*, std::string> find_unstable(
    std::span<const Result> results, AcceptAs as,
    const std::function<std::unique_ptr<Executor>(std::span<const Test>)>& executor_for,
    DispatchOptions dispatching, Page& page);

}  // namespace assay
