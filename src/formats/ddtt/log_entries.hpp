// Reads back a log that the script host wrote.
#pragma once

#include "model/difference.hpp"

namespace assay::ddtt {

// `text` may start within an entry, which is then left out.
std::vector<LogEntry> log_entries(std::string_view text);

}  // namespace assay::ddtt
