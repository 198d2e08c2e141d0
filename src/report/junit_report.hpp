// JUnit XML, in the form that Jenkins and GitLab both read.
#pragma once

#include "model/history.hpp"

namespace assay {

std::string run_junit(const Run& run);

}  // namespace assay
