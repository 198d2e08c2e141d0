// The functions that every grammar has.
#pragma once

#include "formats/ddtt/host/alias.hpp"
#include "formats/ddtt/protocol/request.hpp"

namespace assay::ddtt {

// Its required keywords are set, and of their types. Throws Error if it cannot do its work.
void run_builtin(Builtin builtin, Alias& alias, const Request& request, const Place& place);

// Throws Error if that is no number of seconds.
void pause_for(std::string_view seconds);

}  // namespace assay::ddtt
