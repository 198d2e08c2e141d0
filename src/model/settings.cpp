#include "model/settings.hpp"

namespace assay {

bool Tolerance::allows(long double expected, long double actual) const {
  const long double bound = bound_at(expected);
  // Arithmetic decides only where its own rounding is small beside the bound.
  const long double rounding = std::abs(expected) * std::numeric_limits<long double>::epsilon();
  // A decimal bound has no exact binary form, yet 1.1 is within 0.1 of 1.
  return rounding < bound && std::abs(actual - expected) <= bound * (1 + 1e-9L);
}

}  // namespace assay
