// A MicroPython board on a line: waiting for what it says, and bringing it to a known state.
#pragma once

#include <stop_token>

#include "boards/keys.hpp"
#include "boards/transcript.hpp"
#include "sys/serial_line.hpp"

namespace assay::board {

inline constexpr std::string_view raw_banner = "raw REPL; CTRL-B to exit\r\n>";
inline constexpr std::string_view friendly_prompt = ">>> ";
inline constexpr std::uint64_t largest_board_output = 64 * mebibyte;

// A board's input holds prompts and banners beside a test's output.
inline constexpr std::uint64_t prompt_room = 4 * kibibyte;

// The board does not do what its protocol says.
class BoardFault : public Error {
 public:
  using Error::Error;
};

// The run is being stopped.
class Stopped : public std::exception {};

// Deadlines are times of run_time(). Any call may throw Stopped or LineLost.
class Board {
 public:
  Board(std::string name, std::unique_ptr<BoardLine> line)
      : name_(std::move(name)), line_(std::move(line)) {}
  Board(std::string name, SerialLine line)
      : Board(std::move(name), std::make_unique<SerialLine>(std::move(line))) {}
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;
  ~Board();  // leaves it at the friendly prompt

  const std::string& name() const { return name_; }
  const Transcript& transcript() const { return transcript_; }

  // Call it before each test.
  void assign(const Settings& settings, std::stop_token stop);

  // Interrupts whatever runs, and leaves a fresh interpreter at the raw prompt. Throws BoardFault.
  void reset();

  // The same, but it also opens the line again, or restarts an emulator, if that helps. False if
  // it came to that: the board had died.
  bool revive();

  // Interrupts whatever runs, and returns the first line of the friendly banner.
  std::string firmware();

  // What has been received. Protocols take from it what they have dealt with.
  std::string input;
  bool at_raw_prompt = false;
  bool may_have_raw_paste = true;
  NamedTexts probed;  // what scripts that ask about its firmware have printed, by their paths

  void send(std::string_view bytes);
  void send_paced(std::string_view bytes);

  // Waits for more input. False at the deadline, or once `input` is over the limit.
  bool receive(double deadline);
  bool is_flooded() const { return input.size() > max_output_ + prompt_room; }
  bool wait_until(const std::function<bool()>& done, double deadline);

  // Throws BoardFault, saying that the board did not give `what`, if it takes too long.
  void expect(const std::function<bool()>& done, std::string_view what);

  bool is_emulated() const { return line_->is_program(); }

  // For a board whose port goes away while it restarts, as that of native USB does.
  bool reconnect(double deadline);

 private:
  void enter_raw_repl();
  void read(double seconds, bool until_writable = false);

  std::string name_;
  std::unique_ptr<BoardLine> line_;
  Transcript transcript_;
  Pace pace_;
  double patience_ = 0;
  std::uint64_t max_output_ = largest_board_output;
  std::stop_token stop_;
  bool fresh_ = false;
  bool touched_ = false;
};

}  // namespace assay::board
