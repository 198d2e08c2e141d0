// Divides a selection among machines that do not talk to each other.
#pragma once

#include "model/history.hpp"

namespace assay {

using Timings = std::map<std::string, double>;  // seconds, by a test's label

// Cuts `tests` down to shard `number` of `count`. The division depends on nothing but the tests'
// labels, their `stages`, `serial` and ties, and the timings, which may be empty.
Shard keep_shard(std::vector<Test>& tests, std::size_t number, std::size_t count,
                 const Timings& timings);

}  // namespace assay
