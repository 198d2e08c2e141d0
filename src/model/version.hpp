// Which release this is.
#pragma once

namespace assay {

inline constexpr const char* version_line = "assay " ASSAY_VERSION;

}  // namespace assay
