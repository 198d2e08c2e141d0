// Starts the script host: the program in which one script's libraries are loaded and called.
#pragma once

#include "formats/ddtt/language/search.hpp"
#include "formats/ddtt/protocol/ledger.hpp"
#include "formats/format.hpp"
#include "sys/process.hpp"
#include "sys/spool.hpp"

namespace assay::ddtt {

Search search_for(const Test& test);

// With no `log_folder`, the host only checks the file.
Ending run_host(const Test& test, const Attempt& attempt, std::string log_folder, Ledger& ledger,
                Spool& output);

}  // namespace assay::ddtt
