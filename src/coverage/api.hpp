// The name of a function or a variable, with the module that exports it.
#pragma once

#include <string>
#include "model/coverage.hpp"

namespace assay::coverage {

// Splits "kernel32.CreateProcessA" at the last dot, since a module may have one too.
Api parse_api(std::string_view text, std::string_view default_module = {});

// The form in which modules are compared: KERNEL32.dll is kernel32, and libz.so.1 is z.
std::string module_key(std::string_view module);

bool answers(const Api& api, const Api& question);

}  // namespace assay::coverage
