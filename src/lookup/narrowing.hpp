// Narrows a selection by what happened before: failures, and changes to files.
#pragma once

#include "model/test.hpp"

namespace assay {

// All of these keep the prerequisites of the chosen tests.

// Those whose latest verdict is a failure, or that their last run did not get to.
// Throws Error if there is no history to ask.
std::vector<Test> failed_last(std::span<const Test> tests, const std::string& state_folder);

// Those that the changes since a revision concern; if it is empty, since the one checked out.
std::vector<Test> changed_since(std::span<const Test> tests, const std::string& root,
                                const std::string& revision);

// Those that these files concern; all of them, if some file cannot be traced to any.
std::vector<Test> concerned_by(std::span<const Test> tests, std::span<const std::string> paths);

// The tests whose latest verdict is a failure. None if there is no history.
std::vector<Test> stored_failures(const std::string& state_folder);

}  // namespace assay
