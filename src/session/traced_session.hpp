// `assay run --trace` and `--affected`.
#pragma once

#include "session/session.hpp"

namespace assay {

// As run_session(), but it traces the tests and stores what they depend on.
int run_traced_session(std::vector<Test> tests, SessionOptions options, const std::string& root,
                       bool only_affected);

}  // namespace assay
