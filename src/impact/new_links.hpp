// A changed test may begin to share a file with a test outside the run. That need not show in the
// file, which a teardown or a third test may have put back by the end.
#pragma once

#include "impact/record.hpp"

namespace assay {

// Gives a doubt to each test that has yet to meet the other: a recorded test that reads what one of
// the run's has begun to write, and one of the run's that missed what a recorded test makes.
// `entries` are the run's, and gains those of the first kind. New sets go into `sets`.
void doubt_new_links(const TraceRecord& record, std::vector<RecordedTest>& entries,
                     std::deque<InputSet>& sets);

}  // namespace assay
