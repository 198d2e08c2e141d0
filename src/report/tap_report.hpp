// A whole run as one TAP stream, with a check for each test.
#pragma once

#include "model/history.hpp"

namespace assay {

std::string run_tap(const RunResults& run);

}  // namespace assay
