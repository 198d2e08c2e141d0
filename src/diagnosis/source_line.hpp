// Finds the line of source that a compiler named.
#pragma once

#include "model/settings.hpp"

namespace assay {

// A relative file is sought from each of `places` and the folders above them. If it is not found,
// there is only its name and the line's number.
Diagnostic source_line(const std::string& file, std::size_t line, const Texts& places);

}  // namespace assay
