// Runs a test that seems to have crashed once more, under the tracer, for its stack.
//
// To trace every test would slow those that pass, and break those that use ptrace themselves. A
// core is no way either: where it goes, and whether there is one, is up to the system.
#pragma once

#include "formats/format.hpp"

namespace assay {

// Whether the failure may be a crash, of which no stack is known. `signal` is that which ended the
// test's process, or 0.
bool wants_stack(const Test& test, const Verdict& verdict, int signal);

// Adds stacks, or a note on why there are none. `attempt` is one that has not been used.
void add_crash_stacks(const Test& test, Attempt attempt, Verdict& verdict);

}  // namespace assay
