// The lines with which GitHub Actions marks each failure at its place in the sources.
#pragma once

#include "model/history.hpp"

namespace assay {

// Files are named from `workspace`, the top of the checkout.
std::string github_annotations(const RunResults& run, const std::string& workspace);

}  // namespace assay
