#include "formats/board/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "formats/ending.hpp"
#include "settings/core_keys.hpp"

namespace assay::board {

std::span<const Protocol> all_protocols() {
  static constexpr auto protocols = std::to_array<Protocol>({
      {raw_protocol, 'R', true, true, run_in_raw_repl},
      {friendly_protocol, 'F', true, false, run_in_friendly_repl},
      {"host-process", 'H', false, false, run_on_host},
  });
  return protocols;
}

const Protocol& protocol_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Protocol& protocol : all_protocols()) {
    if (equal_nocase(protocol.name, name)) return protocol;
    names.push_back(protocol.name);
  }
  throw Error(fmt::format(R"(unknown protocol "{}": use one of {})", name, fmt::join(names, ", ")));
}

Verdict unfinished_verdict(const MemberContext& context) {
  Test test = context.member.test;
  core_keys.max_output.set(
      own_settings(test),
      std::min(core_keys.max_output.of(context.member.test), largest_board_output));
  return *abnormal_verdict(
      test, {context.board->is_flooded() ? Ending::Kind::flooded : Ending::Kind::timed_out},
      Cause::mismatch);
}

}  // namespace assay::board
