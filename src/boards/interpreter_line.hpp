// Makes MicroPython's Unix port act as a board does on a serial line.
#pragma once

#include "sys/dialogue.hpp"

namespace assay::board {

class InterpreterLine final : public BoardLine {
 public:
  // Starts it. Throws Error if it cannot be started.
  explicit InterpreterLine(Command command);

  bool is_program() const override { return true; }
  bool can_reopen() const override { return true; }
  bool reopen() override;
  void read_into(std::string& input, double seconds, bool until_writable) override;
  std::size_t write_some(std::string_view bytes) override;
  bool is_drained() const override { return true; }

 private:
  // A new process is silent to the board's user until it is at the REPL that the old one was in.
  enum class Stage { starting, starting_for_raw, entering_raw, ready };

  void start(Stage stage);
  void reboot(std::string& input);
  void pass_on(std::string_view output, std::string& input);

  Command command_;
  std::optional<Dialogue> process_;
  Stage stage_ = Stage::starting;
  bool is_raw_ = false;
  std::string recent_;  // the end of this process's output
  std::string loss_;    // why there is no process
};

}  // namespace assay::board
