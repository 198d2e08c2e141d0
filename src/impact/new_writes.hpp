// A changed test may begin to write a file that a test outside the run reads. That need not show in
// the file, which a teardown or a third test may have put back by the end.
#pragma once

#include "impact/record.hpp"

namespace assay {

// New entries for those readers, each with a doubt. Their sets go into `sets`. `fresh` are the
// run's.
std::vector<RecordedTest> doubt_readers(const TraceRecord& record,
                                        std::span<const RecordedTest> fresh,
                                        std::deque<InputSet>& sets);

}  // namespace assay
