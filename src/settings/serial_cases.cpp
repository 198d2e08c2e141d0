#include "settings/serial_cases.hpp"

#include <set>

#include "settings/core_keys.hpp"

namespace assay {

std::size_t serial_family_of(const Test& test) {
  return test.as_case && core_keys.serial.of(test) ? test.as_case->family : 0;
}

void choose_earlier_cases(std::span<const Test> tests, std::vector<bool>& chosen) {
  std::set<std::size_t> families;
  for (std::size_t i = tests.size(); i-- != 0;) {
    const std::size_t family = serial_family_of(tests[i]);
    if (family == 0) continue;
    if (chosen[i]) families.insert(family);
    chosen[i] = families.contains(family);
  }
}

}  // namespace assay
