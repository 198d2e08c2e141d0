// In a guest, a process that outlives the script, and saves its ledger for assay.
#pragma once

#include <string>

namespace assay::ddtt {

// Returns only in the process that is to run the script, with the ledger's id. The keeper ends as
// that does.
int start_keeper(const std::string& ledger_file);

}  // namespace assay::ddtt
