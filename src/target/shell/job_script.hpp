// What start.sh reads for one process: its streams, folder, environment and arguments.
#pragma once

#include "target/shell/path_map.hpp"

namespace assay {

// `job` is the path that its files start with.
std::string job_script(const Errand& errand, const Streams& streams, const PathMap& map,
                       const std::string& job);

}  // namespace assay
