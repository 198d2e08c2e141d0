// assay's side of <assay/ddtt.h>.
#pragma once

#include <assay/ddtt.h>

namespace assay::ddtt {

// Its functions take an Alias.
const assay_ddtt_api& stub_api();

}  // namespace assay::ddtt
