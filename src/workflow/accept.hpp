// Makes outputs the references, or known bugs. The rules here hold for every format.
#pragma once

#include "formats/acceptance.hpp"
#include "report/page.hpp"

namespace assay {

struct Decision {
  const Result* result = nullptr;
  Acceptance plan;
  std::string refusal;  // if not empty, nothing is changed
};

// What accepting each of the `chosen` failures would do. `all` are the results of their run, among
// which other tests may share a reference with them.
std::vector<Decision> decide(std::span<const Result* const> chosen, std::span<const Result> all,
                             AcceptAs as);

// Makes the changes and lists them. A change that fails becomes a refusal. False if there is any.
bool carry_out(std::span<Decision> decisions, bool dry_run, Page& page);

}  // namespace assay
