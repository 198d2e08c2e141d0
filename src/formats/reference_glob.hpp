// Finds the files that a glob of `reference` matches, without reading a folder for each test.
#pragma once

#include "model/test.hpp"

namespace assay {

// `pattern` is absolute, and in the dialect of fnmatch. The paths are sorted.
std::vector<std::string> files_matching(std::string_view pattern, const Test& test);

}  // namespace assay
