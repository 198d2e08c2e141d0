// Gives each case of a batch its verdict, with as many processes as that takes.
//
// A case passes only on its record, from a process that got to its end and had no failure outside
// its cases. So the cases before a crash run again, and such a failure is narrowed down by halves.
#pragma once

#include <mutex>
#include <set>

#include "cases/framework.hpp"

namespace assay {

// A whole run of a program is worth no more than this to explain a failure.
inline constexpr double longest_whole_run = 10;

// What a program's whole run has shown. Its batches share it.
struct WholeRun {
  std::once_flag once;
  std::set<std::string, std::less<>> passing;
};

struct BatchRequest {
  std::span<const Test* const> tests;           // of one family
  WholeRun* whole = nullptr;                    // null if the program may not be run whole
  std::function<void(std::size_t)> on_running;  // told of a test that takes a while; may be empty
};

// At least one test gets a verdict, unless the run is stopped. Its `started` counts from the call.
// `owner` is the tests' format.
BatchVerdicts run_cases(const Framework& framework, const Format& owner,
                        const BatchRequest& request, const Attempt& attempt);

}  // namespace assay
