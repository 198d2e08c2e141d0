// Starts a program, as cheaply as the system allows.
#pragma once

#include <sys/types.h>

#include <array>

#include "sys/command.hpp"

namespace assay {

bool is_ignored(int signal);

// In assay alone: a program that it starts gets the default. Call it before there are threads.
void ignore_signal(int signal);

// `streams` become its standard input, output and error; for -1 it gets assay's own. It starts with
// no signal blocked or ignored. Unless it is to run in the foreground, it leads a process group and
// lacks assay's terminal. It is on the roster before it runs. Throws Error if it cannot be started.
pid_t spawn(const Command& command, const std::array<int, 3>& streams, int tries = 0);

}  // namespace assay
