// From how the script host ended, and what it left in its ledger, to a verdict.
#pragma once

#include "formats/ddtt/protocol/ledger.hpp"
#include "sys/process.hpp"

namespace assay::ddtt {

// If the host did not come to its own end: how it ended, and what its threads were doing.
std::optional<Verdict> cut_short(const Test& test, const Ending& ending, const Ledger& ledger);

// It also writes what the logs still lack.
// `show_logs`: with the end of each log, whatever the outcome. A failure always names its logs.
Verdict judge(const Test& test, const Ending& ending, const Ledger& ledger, bool show_logs);

}  // namespace assay::ddtt
