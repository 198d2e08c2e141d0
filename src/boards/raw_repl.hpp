// Runs one script in a board's raw REPL, with raw-paste where the firmware has it.
#pragma once

#include <optional>

#include "boards/board.hpp"
#include "model/verdict.hpp"

namespace assay::board {

// The file's text, in whole lines. Throws Error at a byte that would act on the REPL.
std::string script_for_board(const std::string& path);

// The board must be at its raw prompt. `when_sent` is called just before the script starts.
void start_script(Board& board, std::string_view script,
                  const std::function<void()>& when_sent = {});

struct RawResult {
  std::string output;
  std::string traceback;  // of an uncaught exception; the output holds it too
};

// Nothing if the script has not ended by the deadline, or has printed too much.
std::optional<RawResult> await_result(Board& board, double deadline);

// The test, with its `max-output` no higher than what assay holds in memory.
Test with_board_output_limit(Test test);

// For a board that did not finish: it ran out of time, or printed too much.
Verdict unfinished_verdict(const Test& test, const Board& board);

Verdict uncaught(std::string_view traceback);

}  // namespace assay::board
