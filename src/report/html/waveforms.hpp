// What the page shows and plays of two sounds that differ.
#pragma once

#include "report/html/attachments.hpp"
#include "report/json.hpp"

namespace assay::html {

// The expected sound, the actual one and, if their rate and channels agree, the difference. Null if
// the files are no longer those that were compared.
Json waveforms(const Verdict& verdict, const AudioDifference& difference, Attachments& attachments);

}  // namespace assay::html
