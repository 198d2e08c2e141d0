// Runs one member through its protocol, judges it, and sees that its board has survived.
#pragma once

#include "formats/board/protocol.hpp"

namespace assay::board {

struct MemberResult {
  Verdict verdict;
  std::string board_problem;  // if not empty, the board is of no more use
};

// A Shortage is thrown on. `results_stem` is where the results folder keeps this member's
// files; it may be empty.
MemberResult run_member(const MemberContext& context, const std::string& results_stem);

}  // namespace assay::board
