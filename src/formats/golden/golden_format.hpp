// Golden-output tests: exit code 0, and output that equals a reference.
#pragma once

#include "formats/format.hpp"

namespace assay::golden {

const Format& format();

}  // namespace assay::golden
