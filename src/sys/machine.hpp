// How much this machine lets assay do at once.
#pragma once

#include <cstddef>
#include <string>

namespace assay {

// The cores that this process may use, within its affinity mask and its control groups' quotas.
std::size_t usable_cores();

// As `uname -m` prints it.
std::string own_architecture();

// Gives freed memory back to the system. Other threads could not have used it.
void release_free_memory();

// Raises the limit on open files by so many, as far as that is allowed.
void allow_open_files(std::size_t more);

// How many tests the limit on open files lets run at once.
std::size_t most_parallel_tests();

}  // namespace assay
