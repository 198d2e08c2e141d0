// MicroPython's references with patterns. In them a backslash makes the next character special, as
// in `\.\+` and `\\d\+`, and a line of eight # stands for any lines up to the next match.
#pragma once

#include <string>
#include <string_view>

namespace assay::micropython {

// The output, with the reference's own lines in place of those that they match. So it equals the
// reference if all match, and else a plain diff shows the rest. Throws Error at a bad pattern;
// `name` is for that message.
std::string with_matches_replaced(std::string_view output, std::string_view reference,
                                  const std::string& name);

}  // namespace assay::micropython
