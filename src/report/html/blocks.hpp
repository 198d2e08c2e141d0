// A verdict's differences, as the data from which the page's scripts draw them.
#pragma once

#include "report/html/attachments.hpp"
#include "report/html/log_rows.hpp"

namespace assay::html {

// A run seeks first errors only for failures. The page also shows known bugs and the like.
Verdict with_first_errors(Verdict verdict);

Json blocks_of(const Verdict& verdict, Attachments& attachments, const LogSplitter& split);

}  // namespace assay::html
