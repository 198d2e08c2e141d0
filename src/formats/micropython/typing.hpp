// Types a script at the Unix port's prompt, line by line, as the tests of its REPL need.
#pragma once

#include "sys/process.hpp"

namespace assay::micropython {

// `output` gets all that the terminal shows. In the script, `{\x03}` stands for that key.
Ending type_at_prompt(Command command, const std::string& script, const Limits& limits,
                      std::string& output);

}  // namespace assay::micropython
