// DDTT: keyword scripts that call C APIs from several threads, and check what comes back.
#pragma once

#include "formats/format.hpp"

namespace assay::ddtt {

const Format& format();

}  // namespace assay::ddtt
