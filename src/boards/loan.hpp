// The boards that one test holds: some of the rack's, or processes of its own.
#pragma once

#include "boards/rack.hpp"

namespace assay::board {

class Loan {
 public:
  Loan() = default;
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan() { give_back(); }

  // Each with a fresh interpreter. A board that gives none is set aside, and costs the test nothing
  // while there are others. The verdict if there are not.
  std::optional<Verdict> take(std::size_t count, const Test& test, const Attempt& attempt);
  void set_aside(Board* board, const std::string& problem);

  std::span<Board* const> boards() const { return boards_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void start_interpreters(std::size_t count, const Test& test, const Attempt& attempt);
  std::optional<Verdict> revive_all(const Test& test, const Attempt& attempt);
  void give_back();

  Rack* rack_ = nullptr;
  std::list<Board> own_;
  std::vector<Board*> boards_;
  std::vector<std::string> notes_;
};

// Call it after a test. If the board has died, the test fails. Returns why the board is of no more
// use; empty if it still is.
std::string check_board(Board& board, Verdict& verdict);

// These save what a script printed, or the board's traffic, beside the attempt's other files.
Excerpt save_output(std::string output, const Attempt& attempt);
Excerpt save_transcript(const Board& board, const Attempt& attempt);

}  // namespace assay::board
