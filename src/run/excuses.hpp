// The keys that say what a failure of any format counts as: `known-bug` and `ignore`.
#pragma once

#include "formats/format.hpp"

namespace assay {

void apply_known_bug(const Test& test, const Attempt& attempt, Verdict& verdict);
void apply_ignore(const Test& test, Verdict& verdict);

}  // namespace assay
