// What a test took from its machine.
#pragma once

#include <algorithm>
#include <cstdint>

namespace assay {

// Of a process, with the children that it waited for.
struct Cost {
  float cpu_seconds = -1;      // negative if unknown
  std::uint32_t peak_kib = 0;  // of the largest of those processes; 0 if unknown
  bool peak_is_bound = false;  // the real peak may be lower

  bool has_cpu() const { return cpu_seconds >= 0; }

  void add(const Cost& other) {
    if (other.has_cpu()) cpu_seconds = std::max(cpu_seconds, 0.0F) + other.cpu_seconds;
    if (other.peak_kib <= peak_kib) return;
    peak_kib = other.peak_kib;
    peak_is_bound = other.peak_is_bound;
  }
};

}  // namespace assay
