// Runs a test's process on a target: what goes there with it, and what comes back.
#pragma once

#include "formats/format.hpp"
#include "sys/run_to_files.hpp"
#include "target/visit.hpp"

namespace assay {

// The attempt need have nothing but its visit.
Ending run_piped_on_target(const Test& test, const Attempt& attempt, Command command,
                           const Streams& streams, const Limits& limits);

// The files are at home.
FileEnding run_to_files_on_target(const Test& test, const Attempt& attempt, Command command,
                                  const OutputFiles& files, const Limits& limits);

// What a script for sh prints there, with the folder and the environment of `like`. Nothing unless
// it exits with 0.
std::optional<std::string> ask_target(const Test& test, const Attempt& attempt, Command like,
                                      std::string script);

}  // namespace assay
