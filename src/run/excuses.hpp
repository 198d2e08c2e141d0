// The keys that say what a failure of any format counts as: `known-bug`, `baseline` and `ignore`.
#pragma once

#include "baseline/baselines.hpp"
#include "formats/format.hpp"

namespace assay {

void apply_known_bug(const Test& test, const Attempt& attempt, Verdict& verdict);
void apply_baseline(const Baselines::Known& known, Verdict& verdict);
void apply_ignore(const Test& test, Verdict& verdict);

}  // namespace assay
