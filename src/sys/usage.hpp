// What processes take from the machine, and what the kernel does when they crash or take too much.
#pragma once

#include <sys/resource.h>

#include <cstdint>
#include <string>

#include "model/cost.hpp"

namespace assay {

// The number that follows a key in a file of /proc. 0 if there is none.
std::uint64_t number_after(std::string_view key, const std::string& path);

// For a child that has been reaped.
Cost cost_of(const rusage& usage);

// How many processes the kernel has killed for lack of memory; 0 if it does not say. An answer that
// is up to `most_seconds` old costs nothing.
std::uint64_t kills_for_memory(double most_seconds);

// Where the kernel would write a core into the folder of a program that crashes, programs that
// start from now on write none, unless they raise their own limit.
void keep_cores_out_of_folders();

}  // namespace assay
