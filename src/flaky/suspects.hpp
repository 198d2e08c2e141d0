// Which tests ran before a flaky one, and which beside it, when it failed.
#pragma once

#include "model/history.hpp"
#include "store/history.hpp"

namespace assay {

// As they are stored, in the order of their starts.
struct Neighbours {
  std::uint64_t run = 0;
  std::vector<Test> before;
  std::vector<Test> beside;
  std::map<std::string, double> starts;  // by label: of the test itself, and of those beside it
};

// From the latest stored run in which the test failed and had company. Nothing if there is none.
std::optional<Neighbours> neighbours_at_failure(History& history, const Test& test,
                                                std::size_t runs);

}  // namespace assay
