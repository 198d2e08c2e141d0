// Text for assay.toml.
#pragma once

#include <string>
#include <string_view>

namespace assay {

// Quoted, on one line. A regex or a glob keeps its backslashes as they are, where TOML allows that.
std::string toml_string(std::string_view text);

}  // namespace assay
