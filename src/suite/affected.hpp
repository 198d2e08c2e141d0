// Which tests a change of files concerns.
#pragma once

#include "model/test.hpp"

namespace assay {

// Whether a folder of tests mirrors a folder of sources. Both are absolute.
bool mirrors(std::string_view test_folder, std::string_view source_folder);

// Parallel to `tests`. The paths are absolute, and may be of folders or of files that are gone.
std::vector<bool> affected_by(std::span<const Test> tests, std::span<const std::string> changed);

}  // namespace assay
