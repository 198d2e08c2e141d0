// The clock for deadlines and durations. It stands still while the run is suspended (Ctrl-Z).
#pragma once

#include <cstdint>
#include <string>

namespace assay {

// Seconds since some fixed moment.
double run_time();

void pause_run_time();
void resume_run_time();

void sleep_seconds(double seconds);

// The calendar is another clock.
std::int64_t unix_time();
std::string local_time(std::int64_t unix_time, const char* format = "%F %T");
std::string utc_time(std::int64_t unix_time);  // as in ISO 8601
std::int64_t parse_utc_time(const std::string& text);

}  // namespace assay
