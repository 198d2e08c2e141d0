// Reads back what --json wrote of a run.
#pragma once

#include "model/history.hpp"

namespace assay {

// Paths are taken to start at `root`. Throws Error, with the file, if it is anything else.
RunResults read_run_json(const std::string& path, const std::string& root);

}  // namespace assay
