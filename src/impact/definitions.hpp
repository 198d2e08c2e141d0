// Sums up all that says how a test is run and judged, apart from the files that a trace shows.
#pragma once

#include "model/test.hpp"
#include "sys/content_hash.hpp"

namespace assay {

// Parallel to `tests`, which must include their prerequisites. Each covers the test's settings, its
// command, its line in a baseline, and which tests it relies on. It stays the same if the root
// moves.
std::vector<Digest> definitions_of(std::span<const Test> tests);

// Holds each text of the settings, among other bytes.
std::string bytes_of(const Settings& settings);

// Those of a suite's tests that have a stage, under one variant.
using StageKey = std::pair<std::string_view, std::string_view>;
using StagedTests = std::map<StageKey, std::map<std::size_t, std::vector<std::size_t>>>;
StagedTests staged_tests(std::span<const Test> tests);
inline StageKey stage_key(const Test& test) { return {test.settings->suite, test.variant}; }

}  // namespace assay
