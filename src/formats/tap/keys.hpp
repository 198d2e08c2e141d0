// The settings of TAP tests.
#pragma once

#include "settings/core_keys.hpp"

namespace assay::tap {

struct TapKeys : KeyTable {
  Key<bool> merge{
      *this,
      {.name = "merge",
       .read = read_boolean,
       .flag = {"--merge", "", "Read TAP from standard error too", KeyFlag::Takes::nothing},
       .parse = switch_on}};
};

inline const TapKeys tap_keys;

}  // namespace assay::tap
