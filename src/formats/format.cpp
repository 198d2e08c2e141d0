#include "formats/format.hpp"

#include "formats/launch.hpp"

namespace assay {

std::string Format::describe(const Test& test) const {
  const std::optional<Command> command = by_hand(test, {});
  return command ? command_text(*command) : "";
}

}  // namespace assay
