// File systems that a test has left mounted.
#pragma once

#include <string>

namespace assay {

// Removes a folder that assay made for a test. What is mounted in it is unmounted first, or else
// the folder stays, since the files there are not the folder's own.
void remove_unmounted(const std::string& folder);

}  // namespace assay
