// A way to run one member of a test. To add one, write its function and list it in protocol.cpp.
#pragma once

#include "boards/board.hpp"
#include "formats/board/expected.hpp"
#include "formats/format.hpp"

namespace assay::board {

struct MemberContext {
  const Member& member;
  const Expected& expected;
  const Attempt& attempt;
  Board* board = nullptr;  // if the protocol needs one: at the raw prompt of a fresh interpreter

  // Call it once, when all is ready. It waits for the job's other members, and returns the
  // deadline.
  std::function<double()> start;
};

// If a protocol throws, the board's input counts as the output.
struct MemberOutput {
  std::string output;
  std::string traceback;           // of an uncaught exception; the output holds it too
  std::optional<Verdict> verdict;  // if the way that it ended decides
  std::vector<Difference> extras;  // shown if it fails
};

struct Protocol {
  std::string_view name;
  char flag;  // in the engine's report
  bool needs_board;
  bool takes_scripts;  // its steps are Python files, which the host could run too
  void (*run)(const MemberContext& context, MemberOutput& run);
};

inline constexpr std::string_view raw_protocol = "micropython-repl-raw";
inline constexpr std::string_view friendly_protocol = "micropython-repl-friendly";

std::span<const Protocol> all_protocols();

// Throws Error, naming the protocols that there are.
const Protocol& protocol_named(std::string_view name);

void run_in_raw_repl(const MemberContext& context, MemberOutput& run);
void run_in_friendly_repl(const MemberContext& context, MemberOutput& run);
void run_on_host(const MemberContext& context, MemberOutput& run);

}  // namespace assay::board
