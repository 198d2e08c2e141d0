// Tests on MicroPython boards: scripts, JSON cases, jobs and suites.
#pragma once

#include "formats/format.hpp"

namespace assay::board {

const Format& format();

}  // namespace assay::board
