// Which files change when a golden test's output is accepted.
#pragma once

#include "formats/format.hpp"

namespace assay::golden {

Acceptance plan_acceptance(const Result& result, AcceptAs as);

}  // namespace assay::golden
