// Tests that print the Test Anything Protocol.
#pragma once

#include "formats/format.hpp"

namespace assay::tap {

const Format& format();

}  // namespace assay::tap
