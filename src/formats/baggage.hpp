// What is copied to a bare target with a test's process, besides what its format names.
#pragma once

#include "formats/format.hpp"
#include "target/target.hpp"

namespace assay {

// Adds that, and the roots. Throws Error if a glob of `files` matches nothing.
void add_baggage(const Test& test, Errand& errand);

// What goes there before the first test of its suite starts. If they run in order, that is all that
// the test is known to need, so that no later copy undoes what an earlier one writes. Else it is a
// small test's own file, since one archive for all is faster.
Texts early_baggage(const Test& test, const Format& format);

}  // namespace assay
