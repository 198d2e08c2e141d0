// What a script's output says by itself: the summary of MicroPython's unittest, or nothing at all.
#pragma once

#include <optional>

#include "model/verdict.hpp"

namespace assay::board {

// If the output, whose lines end in LF, ends in a summary as run-tests.py knows it.
std::optional<Verdict> unittest_verdict(std::string_view output);

// If a summary anywhere in the output says FAILED.
std::optional<Verdict> failed_unittest(std::string_view output);

// Adds a note if the test has passed without any output.
void note_empty_match(Verdict& verdict, std::string_view output);

}  // namespace assay::board
