#include "boards/board.hpp"

#include <fmt/format.h>

#include "boards/keys.hpp"
#include "sys/clock.hpp"

namespace assay::board {
namespace {

// How soon a stop request is noticed.
constexpr double board_tick = 0.05;
// A board that is booting or busy may miss the keys that ask for the raw REPL.
constexpr double raw_repl_retry = 0.5;

}  // namespace

Board::~Board() {
  try {
    if (touched_) line_->write_some(at_raw_prompt ? "\r\x02" : "\r\x03\r\x02");
  } catch (const Error&) {
    // It has gone already.
  }
}

void Board::assign(const Settings& settings, std::stop_token stop) {
  pace_ = pace_of(settings);
  patience_ = board_keys.patience.of(settings);
  max_output_ = std::min(core_keys.max_output.of(settings), largest_board_output);
  stop_ = std::move(stop);
  transcript_.restart();
}

void Board::read(double seconds, bool until_writable) {
  if (stop_.stop_requested()) throw Stopped();
  const std::size_t old_size = input.size();
  line_->read_into(input, std::clamp(seconds, 0.0, board_tick), until_writable);
  transcript_.add(Transcript::Way::received, std::string_view(input).substr(old_size));
}

bool Board::receive(double deadline) {
  const std::size_t old_size = input.size();
  while (input.size() == old_size && !is_flooded() && run_time() < deadline)
    read(deadline - run_time());
  return input.size() != old_size;
}

bool Board::wait_until(const std::function<bool()>& done, double deadline) {
  while (!done()) {
    if (!receive(deadline)) return false;
  }
  return true;
}

void Board::expect(const std::function<bool()>& done, std::string_view what) {
  if (!wait_until(done, run_time() + patience_))
    throw BoardFault(fmt::format("it gave no {} within {:g}s", what, patience_));
}

void Board::send(std::string_view bytes) {
  touched_ = true;
  fresh_ = at_raw_prompt = false;
  for (double deadline = run_time() + patience_; !bytes.empty();) {
    const std::size_t written = line_->write_some(bytes);
    transcript_.add(Transcript::Way::sent, bytes.substr(0, written));
    bytes.remove_prefix(written);
    if (written != 0) {
      deadline = run_time() + patience_;
    } else if (run_time() < deadline) {
      read(board_tick, true);
    } else {
      throw BoardFault(fmt::format("it took no input for {:g}s", patience_));
    }
  }
}

// The pause starts once a piece has left, or a busy machine would send two pieces as one.
void Board::send_paced(std::string_view bytes) {
  for (; bytes.size() > pace_.bytes; bytes.remove_prefix(pace_.bytes)) {
    send(bytes.substr(0, pace_.bytes));
    for (const double deadline = run_time() + patience_;
         !line_->is_drained() && run_time() < deadline;)
      read(0.0005);
    wait_until([] { return false; }, run_time() + pace_.seconds);
  }
  send(bytes);
}

void Board::enter_raw_repl() {
  const double deadline = run_time() + patience_;
  do {
    input.clear();
    send("\r\x03");
    // Some firmware throws away the input that it holds when Ctrl-C comes.
    wait_until([&] { return input.ends_with('>') || input.ends_with(friendly_prompt); },
               run_time() + board_tick);
    send("\r\x01");
    if (wait_until([&] { return input.ends_with(raw_banner); },
                   std::min(deadline, run_time() + raw_repl_retry)))
      return;
  } while (run_time() < deadline);
  throw BoardFault(fmt::format("it gave no raw REPL prompt within {:g}s", patience_));
}

void Board::reset() {
  if (fresh_) return;
  const bool was_at_prompt = at_raw_prompt;
  if (!was_at_prompt) enter_raw_repl();
  input.clear();
  send("\x04");
  const auto rebooted = [&] {
    return input.ends_with(raw_banner) && contains(input, "soft reboot");
  };
  // It may have restarted by itself since its last test, and so have left the raw REPL.
  const auto left_raw_repl = [&] { return was_at_prompt && input.ends_with(friendly_prompt); };
  expect([&] { return rebooted() || left_raw_repl(); }, "prompt after a soft reset");
  if (!rebooted()) reset();
  input.clear();
  fresh_ = at_raw_prompt = true;
}

bool Board::reconnect(double deadline) {
  fresh_ = at_raw_prompt = false;
  if (!line_->can_reopen()) return false;
  for (; run_time() < deadline && !stop_.stop_requested(); sleep_seconds(board_tick)) {
    if (line_->reopen()) return true;
  }
  return false;
}

bool Board::revive() {
  try {
    reset();
    return true;
  } catch (const LineLost&) {
    if (!reconnect(run_time() + patience_)) throw;
  } catch (const BoardFault&) {
    if (!line_->is_program() || !line_->reopen()) throw;
  }
  reset();
  return false;
}

std::string Board::firmware() {
  enter_raw_repl();
  input.clear();
  send("\x02");
  expect([&] { return input.ends_with(friendly_prompt); }, "friendly prompt");
  const std::size_t banner = input.find("MicroPython");
  const std::string_view text =
      trim(std::string_view(input).substr(banner == std::string::npos ? 0 : banner));
  return std::string(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace assay::board
