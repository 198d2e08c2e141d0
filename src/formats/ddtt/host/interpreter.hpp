// Carries out the statements of one thread.
#pragma once

#include "formats/ddtt/host/foreign_call.hpp"
#include "formats/ddtt/protocol/request.hpp"

namespace assay::ddtt {

using Callables = std::map<const Function*, Callable>;

// `ready` is called when all is prepared, right before the first statement.
void interpret(const Thread& thread, const Callables& callables, const Request& request,
               ThreadReporter& reporter, const std::function<void()>& ready);

}  // namespace assay::ddtt
