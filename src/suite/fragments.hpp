// Files that have a test's name, but only work as a part of other tests.
#pragma once

#include <span>

#include "suite/candidate.hpp"

namespace assay {

// Marks them as excluded. With `keeps_named`, one that the command line names stays, and so says
// why it cannot run.
void exclude_fragments(std::span<Candidate> files, bool keeps_named);

}  // namespace assay
