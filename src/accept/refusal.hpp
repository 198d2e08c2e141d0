// Why an output is not accepted.
#pragma once

#include "model/diagnostic.hpp"

namespace assay {

// A refusal that --force overrules. Any other Error is one that it does not.
class Doubt : public Error {
 public:
  using Error::Error;
};

}  // namespace assay
