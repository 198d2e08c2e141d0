// Finds where things began to go wrong in a long output, whose end often only sums up.
#pragma once

#include "model/verdict.hpp"
#include "sys/content.hpp"

namespace assay {

bool looks_like_error(std::string_view line);

// It looks at the first 64 MiB.
FirstError first_error_in(const Content& output);

// For each output of the verdict that is too long to be shown whole.
void mark_first_errors(Verdict& verdict);

}  // namespace assay
