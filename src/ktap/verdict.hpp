// The verdict on a KTAP stream, together with the way that its program ended.
#pragma once

#include "formats/format.hpp"
#include "ktap/reader.hpp"
#include "sys/process.hpp"

namespace assay::ktap {

Verdict verdict_on_ktap(const KtapFindings& findings, Rules rules, const Test& test,
                        const Ending& ending);

// Adds the whole output, if the verdict is to show it. After failed cases, which have their own
// diagnostics, it only points to it.
void add_ktap_output(Verdict& verdict, const Attempt& attempt, Excerpt output);

}  // namespace assay::ktap
