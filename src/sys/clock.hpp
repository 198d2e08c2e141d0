// The clock for deadlines and durations. It stands still while the run is suspended (Ctrl-Z).
#pragma once

namespace assay {

// Seconds since some fixed moment.
double run_time();

void pause_run_time();
void resume_run_time();

void sleep_seconds(double seconds);

}  // namespace assay
