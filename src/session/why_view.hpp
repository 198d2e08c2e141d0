// The answer of `assay why`.
#pragma once

#include "impact/assessment.hpp"
#include "report/page.hpp"

namespace assay {

struct Explained {
  const Test* test = nullptr;
  const TestImpact* impact = nullptr;
};

// With `files`, it adds what each test used when it last ran traced.
void draw_reasons(Page& page, std::span<const Explained> tests, bool files);
std::string reasons_json(std::span<const Explained> tests);

}  // namespace assay
