// A test of a suite with stages may rely on all that the earlier stages did.
#pragma once

#include "model/test.hpp"

namespace assay {

// `chosen` runs parallel to `tests`.
void choose_earlier_stages(std::span<const Test> tests, std::vector<bool>& chosen);

void choose_earlier_stages(const std::function<const Test&(std::size_t)>& test_at,
                           std::vector<bool>& chosen);

std::vector<Test> with_earlier_stages(std::span<const Test> tests,
                                      const std::function<bool(const Test&)>& is_chosen);

}  // namespace assay
