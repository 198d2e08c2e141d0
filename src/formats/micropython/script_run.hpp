// Runs one script to its end: in the Unix port, in CPython, or on a board.
#pragma once

#include "boards/board.hpp"
#include "formats/format.hpp"
#include "formats/micropython/tree.hpp"
#include "sys/process.hpp"

namespace assay::micropython {

struct ScriptRun {
  std::string output;               // whose lines end in LF
  std::optional<Verdict> abnormal;  // it hung or crashed, or did not get to run
  std::optional<Verdict> raised;    // it ended in an exception, or with an exit code
  Ending ending;
};

// Without arguments. It has the environment that MicroPython's runners give.
Command python_command(const Test& test, const Attempt& attempt, const TreePlace& place,
                       std::string_view cwd);

// The one that gives the expected output of a test without a reference.
std::string cpython_for(const Command& command);

// A script of cmdline/ or feature_check/, which may give the interpreter's arguments, or be keys to
// type at its prompt.
bool is_for_command_line(const TreePlace& place);

Command interpreter_command(const Test& test, const Attempt& attempt, const std::string& script,
                            const TreePlace& place);

ScriptRun run_in_interpreter(const Test& test, const Attempt& attempt, const std::string& script,
                             const TreePlace& place);
ScriptRun run_in_cpython(const Test& test, const Attempt& attempt, const TreePlace& place);
// Throws BoardFault, LineLost and Stopped.
ScriptRun run_on_board(const Test& test, board::Board& board, const std::string& script);

}  // namespace assay::micropython
