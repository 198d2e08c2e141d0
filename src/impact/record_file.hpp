// The record of traces, as a file in the state folder.
#pragma once

#include "impact/record.hpp"

namespace assay {

std::string record_file(const std::string& state_folder);

// Empty if there is none. Throws Error, with the file and the cause, if it cannot be used.
TraceRecord load_record(const std::string& state_folder, const std::string& root);

// Puts `tests` in the place of those with their labels, and forgets tests whose file is gone. What
// another run has stored meanwhile stays. A record that cannot be used is replaced. Throws Error.
void update_record(const std::string& state_folder, const std::string& root,
                   std::vector<RecordedTest> tests, std::span<const TracedInput> restamped);

}  // namespace assay
