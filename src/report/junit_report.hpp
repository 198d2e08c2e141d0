// JUnit XML, in the form that Jenkins and GitLab both read.
#pragma once

#include "model/history.hpp"

namespace assay {

// GitLab links each file from `top`, that of the working copy. If it is empty, or a file lies
// outside it, the file is named from the project root.
std::string run_junit(const RunResults& run, const std::string& top);

}  // namespace assay
