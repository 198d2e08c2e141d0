// Finds the files that a glob of `reference` matches, without reading a folder for each test.
#pragma once

#include "model/test.hpp"

namespace assay {

// Whether a template of `reference` has a wildcard, or {a,b} where no file has that very name.
bool is_reference_glob(std::string_view text, const Test& test);

// `pattern` is absolute. The paths are sorted.
enum class Matches { files, folders_too };
std::vector<std::string> files_matching(std::string_view pattern, const Test& test,
                                        Matches wanted = Matches::files);

}  // namespace assay
