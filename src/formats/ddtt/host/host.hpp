// The script host from start to end: parse, load, then run the threads together.
#pragma once

#include "formats/ddtt/protocol/request.hpp"

namespace assay::ddtt {

// All results go to the request's ledger. Throws Error only if that cannot be opened.
void serve(const Request& request);

}  // namespace assay::ddtt
