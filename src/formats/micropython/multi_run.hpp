// Runs the instances of a test together, by the rules of MicroPython's run-multitests.py.
#pragma once

#include "formats/micropython/instance.hpp"
#include "formats/micropython/script_run.hpp"

namespace assay::micropython {

// One more than the highest N of a "def instanceN():". 0 for a plain script.
std::size_t instances_in(std::string_view script);

// The output has each instance's lines under "--- instanceN ---". `metrics` gets what they
// measured.
ScriptRun run_instances(const Test& test, const Attempt& attempt,
                        std::span<const std::unique_ptr<Instance>> instances, Texts& metrics);

}  // namespace assay::micropython
