// A two-way line to a board: a serial device, a TCP socket, or a program's standard streams.
#pragma once

#include <memory>

#include "model/diagnostic.hpp"
#include "sys/board_line.hpp"
#include "sys/child.hpp"

namespace assay {

class SerialLine final : public BoardLine {
 public:
  // `port` is a device or socket://HOST:PORT. It is locked against other runs on this machine.
  // A device gets its settings back when it is closed.
  SerialLine(std::string port, std::size_t baud);

  // Starts the program, whose standard error goes to the file `log`.
  SerialLine(Command program, std::string log);

  // One that is already open, and cannot be opened again.
  explicit SerialLine(Fd line) : lasting_(false), fd_(std::move(line)) {}

  bool is_program() const override { return !program_.argv.empty(); }

  // The number of a pseudo-terminal that has gone may be someone's terminal by now.
  bool can_reopen() const override { return lasting_; }

  bool reopen() override;

  void read_into(std::string& input, double seconds, bool until_writable) override;
  std::size_t write_some(std::string_view bytes) override;

  bool is_drained() const override;

 private:
  class SavedMode;

  void open();
  void open_device();
  void open_socket();
  void start_program();
  [[noreturn]] void lose() const;

  std::string port_;  // for a program, its log
  std::size_t baud_ = 0;
  Command program_;
  bool lasting_ = true;
  Fd lock_;
  Fd fd_;
  std::shared_ptr<SavedMode> saved_mode_;  // must end before `fd_` closes
  std::unique_ptr<Child> child_;
};

}  // namespace assay
