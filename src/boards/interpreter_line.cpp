#include "boards/interpreter_line.hpp"

#include <fmt/format.h>

#include <csignal>

#include "boards/board.hpp"

namespace assay::board {

InterpreterLine::InterpreterLine(Command command) : command_(std::move(command)) {
  start(Stage::starting);
}

void InterpreterLine::start(Stage stage) {
  process_.emplace(command_, Dialogue::Through::bare_terminal);
  stage_ = stage;
  is_raw_ = false;
  recent_.clear();
}

bool InterpreterLine::reopen() try {
  start(Stage::starting);
  return true;
} catch (const Error&) {
  return false;
}

// It exits on Ctrl-D and on SystemExit, where a board would reboot. Ctrl-C may also come just as
// the code that it was to interrupt has ended.
void InterpreterLine::reboot(std::string& input) {
  const Ending ending = process_->end();
  process_.reset();
  if (stage_ != Stage::ready || (ending.kind == Ending::Kind::signalled && ending.code != SIGINT)) {
    const std::string_view words = stage_ == Stage::ready ? "" : last_line(recent_);
    loss_ = fmt::format("it {}{}{}", ending_text(ending), words.empty() ? "" : ": ", words);
    throw LineLost(loss_);
  }
  input += "MPY: soft reboot\r\n";
  start(is_raw_ ? Stage::starting_for_raw : Stage::starting);
}

// A board ends every line with CRLF.
void InterpreterLine::pass_on(std::string_view output, std::string& input) {
  char previous = recent_.empty() ? '\0' : recent_.back();
  for (const char c : output) {
    if (c == '\n' && previous != '\r') input += '\r';
    input += previous = c;
  }
}

void InterpreterLine::read_into(std::string& input, double seconds, bool until_writable) {
  constexpr std::size_t kept = 300;
  if (!process_) throw LineLost(loss_);
  std::string output;
  if (!process_->read_into(output, seconds, until_writable && stage_ == Stage::ready))
    return reboot(input);
  if (stage_ == Stage::ready || stage_ == Stage::starting) pass_on(output, input);
  recent_.erase(0, recent_.size() - std::min(recent_.size(), kept)) += output;
  const bool at_friendly_prompt = recent_.ends_with("\n>>> ");
  is_raw_ = !at_friendly_prompt && (is_raw_ || contains(recent_, raw_banner));
  if (at_friendly_prompt) recent_ = friendly_prompt;

  if (stage_ == Stage::starting && at_friendly_prompt) {
    stage_ = Stage::ready;
  } else if (stage_ == Stage::starting_for_raw && at_friendly_prompt) {
    process_->write_some("\x01");
    stage_ = Stage::entering_raw;
  } else if (stage_ == Stage::entering_raw && is_raw_) {
    input += raw_banner;
    stage_ = Stage::ready;
  }
}

// It drops what is typed before its first prompt, and reads no keys while code runs.
std::size_t InterpreterLine::write_some(std::string_view bytes) {
  if (!process_) throw LineLost(loss_);
  if (stage_ != Stage::ready) return 0;
  if (contains(bytes, '\x03') && process_->child().catches(SIGINT)) {
    process_->child().signal(SIGINT);
    return bytes.size();
  }
  // It would take CRLF for two line ends.
  const std::size_t end = bytes.find("\r\n");
  if (end == std::string_view::npos) return process_->write_some(bytes);
  const std::size_t written = process_->write_some(bytes.substr(0, end + 1));
  return written > end ? written + 1 : written;
}

}  // namespace assay::board
