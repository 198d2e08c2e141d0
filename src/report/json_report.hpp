// The JSON that users' scripts read. Keys may be added, but never renamed or removed.
#pragma once

#include "model/verdict.hpp"

namespace assay {

// `assay run --json`. `outcomes` runs parallel to `tests`.
std::string run_json(std::span<const Test> tests, std::span<const Outcome> outcomes);

// `assay list --json`.
std::string list_json(std::span<const Test> tests);
std::string orphans_json(std::span<const std::string> paths);

}  // namespace assay
