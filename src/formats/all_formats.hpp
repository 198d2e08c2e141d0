// Declares the one instance of each format, such as tap_format().
#pragma once

#include "formats/format.hpp"

namespace assay {

#define ASSAY_FORMAT(name) const Format& name##_format();
#include "formats/registry.def"
#undef ASSAY_FORMAT

}  // namespace assay
