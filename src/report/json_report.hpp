// The JSON that users' scripts read. Keys may be added, but never renamed or removed.
#pragma once

#include "model/history.hpp"

namespace assay {

// `assay run`. With `details`, as for `assay show`, each test has what the terminal would show.
// A shard has that too, for the reports that are made when it is merged.
std::string run_json(const RunResults& run, bool details = false);

// `assay list`.
std::string list_json(std::span<const Test> tests);
std::string orphans_json(std::span<const std::string> paths, const std::string& root);

// `assay history` and `assay flaky`.
std::string runs_json(std::span<const RunSummary> runs);
std::string histories_json(std::span<const TestHistory> histories);

// `assay report --compare`.
std::string comparison_json(const RunResults& before, const RunResults& after);

}  // namespace assay
