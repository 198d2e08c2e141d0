// The machines that a test's settings name.
#pragma once

#include <variant>
#include "model/test.hpp"
#include "target/guest/guest_plan.hpp"
#include "target/shell/shell_target.hpp"

namespace assay {

struct Destination {
  std::string key;   // tests with the same one share the machine
  std::string name;  // for reports
  std::variant<Login, GuestPlan> way;
  Command revive;  // it has no arguments if there is none
};

// Any of them may run it. There are none for a test that runs at home. `jobs` is -j, or 0.
std::vector<Destination> destinations_of(const Test& test, std::size_t jobs);

}  // namespace assay
