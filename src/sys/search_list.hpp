// Folders in a variable such as PATH or LD_LIBRARY_PATH, which has no way to quote.
#pragma once

#include <string>

namespace assay {

// The folder's own path, unless that would be misread in such a list. Then it is another path to
// the same folder, which lasts as long as this process.
std::string search_list_entry(const std::string& folder);

}  // namespace assay
