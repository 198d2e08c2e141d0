#include "settings/serial_cases.hpp"

#include <set>

#include "settings/core_keys.hpp"

namespace assay {

std::size_t serial_family_of(const Test& test) {
  return test.as_case && core_keys.serial.of(test) ? test.as_case->family : 0;
}

void choose_serial_families(std::span<const Test> tests, std::vector<bool>& chosen) {
  std::set<std::size_t> families;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    if (chosen[i]) families.insert(serial_family_of(tests[i]));
  }
  families.erase(0);
  for (std::size_t i = 0; i < tests.size(); ++i)
    chosen[i] = chosen[i] || families.contains(serial_family_of(tests[i]));
}

}  // namespace assay
