// Which entries of a log or a transcript the page shows: those around its first error, and its end.
#pragma once

#include <functional>

#include "report/json.hpp"
#include "sys/content.hpp"

namespace assay::html {

// Of the end of anything that a test printed. The page links to the rest.
inline constexpr std::uint64_t shown_bytes = 128 * kibibyte;

using LogSplitter = std::function<std::vector<LogEntry>(const Excerpt&)>;

// Each row is [date, time, source, text, mark]. A mark is "", "sent", "wrong" or "gap".
Json log_rows(const Content& log, Excerpt::Kind kind, bool seeks_error, const LogSplitter& split);

}  // namespace assay::html
