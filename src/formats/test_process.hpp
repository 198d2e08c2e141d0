// Runs a test's own process within its limits, under any `wrap`, and before the attempt's witness.
#pragma once

#include "formats/format.hpp"
#include "sys/run_to_files.hpp"

namespace assay {

Limits limits_of(const Test& test, const Attempt& attempt);

// Runs the command with its output in pipes; under `isolate`, in a private view. An interactive run
// also shows that output.
Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command, Streams streams);
Ending run_with_pipes(const Test& test, const Attempt& attempt, Command command, Streams streams,
                      Limits limits);

FileEnding run_with_files(const Test& test, const Attempt& attempt, Command command,
                          const OutputFiles& files, Limits limits);

// For a log that the test's output went to. The functions above see to all other output.
void look_for_reports(const Test& test, const Attempt& attempt, const Content& output);

}  // namespace assay
