// Whether this machine lets assay use ptrace.
#pragma once

#include <string>

namespace assay {

// Why ptrace has failed with this error.
std::string tracing_refusal(int error);

// Throws Error if a filter kills a process for calling ptrace, as that of a systemd service may.
void require_harmless_ptrace();

}  // namespace assay
