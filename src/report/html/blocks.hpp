// A verdict's differences, as the data from which the page's scripts draw them.
#pragma once

#include "report/html/attachments.hpp"
#include "report/json.hpp"

namespace assay::html {

using LogSplitter = std::function<std::vector<LogEntry>(const Excerpt&)>;

Json blocks_of(const Verdict& verdict, Attachments& attachments, const LogSplitter& split);

}  // namespace assay::html
