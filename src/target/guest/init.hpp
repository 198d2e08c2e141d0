// A guest's first process: it puts home's files in place, loads modules, and starts the agent.
#pragma once

namespace assay {

// It never returns in a guest. Anywhere else it throws Error.
int be_guest();

}  // namespace assay
