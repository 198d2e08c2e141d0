#include "formats/format.hpp"

#include "formats/launch.hpp"

namespace assay {

std::string Format::describe(const Test& test) const {
  const std::optional<Command> command = by_hand(test, {});
  return command ? command_text(*command) : "";
}

Expectation Format::expectation(const Test& test, const std::string& /*output*/) const {
  std::vector<Expectation> all = expectations(test);
  if (all.empty()) throw Error("this format has no references");
  return std::move(all.front());
}

}  // namespace assay
