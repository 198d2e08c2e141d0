#include "formats/board/protocol.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "boards/raw_repl.hpp"
#include "settings/core_keys.hpp"

namespace assay::board {

void run_in_raw_repl(const MemberContext& context, MemberOutput& run) {
  Board& board = *context.board;
  double deadline = 0;
  start_script(board, script_of(context.member), [&] { deadline = context.start(); });
  if (std::optional<RawResult> result = await_result(board, deadline)) {
    run.output = std::move(result->output);
    run.traceback = std::move(result->traceback);
  } else {
    run.output = board.input;
    run.verdict = unfinished_verdict(context.member.test, board);
  }
}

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

}  // namespace assay::board
