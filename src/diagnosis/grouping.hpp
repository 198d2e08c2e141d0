// Finds what a failure has in common with others: its top frames, or its changed lines.
#pragma once

#include "model/verdict.hpp"

namespace assay {

// Gives the outcome its group, if it has stacks or is a matter of changed lines alone.
void assign_group(Verdict& verdict);

// So the others of its group differ from their references in just the same lines.
bool has_only_changed_lines(const Verdict& verdict);

}  // namespace assay
