// Compares two lines whose numbers may differ within a tolerance, and whose other text may not.
#pragma once

#include "model/settings.hpp"

namespace assay {

// The views point into the two lines.
struct BadNumber {
  std::string_view expected;
  std::string_view actual;
  long double error = 0;
  long double bound = 0;
};

struct NumberComparison {
  bool text_differs = false;
  std::size_t bad_numbers = 0;  // before the text differs
  BadNumber first;

  bool matches() const { return !text_differs && bad_numbers == 0; }
};

// A number is decimal, as C or Fortran prints it, or nan or inf. Digits within a name, a
// hexadecimal number, a power such as 10^6 or a version such as 1.2.3 are text.
NumberComparison compare_numbers(std::string_view expected, std::string_view actual,
                                 const Tolerance& tolerance);

}  // namespace assay
