// What is copied to a bare target with a test's process, besides what its format names.
#pragma once

#include "formats/format.hpp"
#include "target/target.hpp"

namespace assay {

// Adds that, and the roots. Throws Error if a glob of `files` matches nothing.
void add_baggage(const Test& test, Errand& errand);

// What the test will need there, as far as that is known before it runs.
Texts expected_baggage(const Test& test, const Format& format);

}  // namespace assay
