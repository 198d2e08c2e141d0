// The settings of TAP tests.
#pragma once

#include "settings/core_keys.hpp"

namespace assay::tap {

inline bool read_bail_out(const TomlValue& value) { return read_choice(value, "run", "test"); }

struct TapKeys : KeyTable {
  Key<bool> bail_out_ends_test{*this, {"bail-out", read_bail_out}};
  Key<bool> merge{
      *this,
      {.name = "merge",
       .read = read_boolean,
       .flag = {"--merge", "", "Read TAP from standard error too", KeyFlag::Takes::nothing},
       .parse = switch_on}};
};

inline const TapKeys tap_keys;

}  // namespace assay::tap
