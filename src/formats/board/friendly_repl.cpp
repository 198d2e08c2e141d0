// The protocol micropython-repl-friendly: commands typed at the prompt. The output is all that the
// board says.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "boards/keys.hpp"
#include "boards/raw_repl.hpp"
#include "formats/board/protocol.hpp"
#include "sys/clock.hpp"

namespace assay::board {
namespace {

// A command may run for ever, or read a line, so the next is typed after this long in any case.
constexpr double longest_command_wait = 4;
// Or after this long, if the board has said nothing at all to it.
constexpr double longest_silent_wait = 1;

// What to type, a line or a shortcut at a time.
std::vector<std::string> keys_of(std::span<const std::string> steps) {
  std::vector<std::string> keys;
  for (const std::string& step : steps) {
    if (std::string_view key = step;
        consume_nocase(key, "CTRL-") && key.size() == 1 && is_letter(key.front())) {
      keys.emplace_back(1, static_cast<char>(key.front() & 0x1F));
      continue;
    }
    const std::string text = fmt::format("{}\n", chomp(step));
    for (const std::string_view line : split_lines(text))
      keys.push_back(fmt::format("{}\r", chomp(line)));
  }
  return keys;
}

bool ends_at_raw_prompt(std::string_view text) {
  return text.ends_with(raw_banner) || text.ends_with("\x04>");
}

bool ends_at_prompt(std::string_view text) {
  const std::size_t line = text.rfind('\n');
  const std::string_view last = line == std::string_view::npos ? "" : text.substr(line + 1);
  return last.ends_with(friendly_prompt) || last == "=== " ||
         (last.starts_with("... ") && trim(last) == "...") || ends_at_raw_prompt(text);
}

// Those that led straight back to the prompt: not one from main.py, nor the answer to a Ctrl-C.
std::vector<std::string> uncaught_tracebacks(std::string_view transcript) {
  constexpr std::string_view header = "Traceback (most recent call last):";
  std::vector<std::string> found;
  for (std::size_t prompt = 0; (prompt = transcript.find("\n>>> ")) != std::string_view::npos;
       transcript.remove_prefix(prompt + 1)) {
    const std::string_view answer = transcript.substr(0, prompt);
    const std::size_t start = answer.rfind(header);
    if (start == std::string_view::npos || start < answer.find('\n')) continue;
    const std::string_view traceback = trim(answer.substr(start));
    if (!traceback.ends_with("more information.") && !contains(traceback, "\nKeyboardInterrupt"))
      found.emplace_back(traceback);
  }
  return found;
}

class FriendlySession {
 public:
  FriendlySession(const MemberContext& context, MemberOutput& run)
      : context_(context), run_(run), board_(*context.board), input_(board_.input) {}

  void play() {
    board_.send("\x02");
    board_.expect([&] { return input_.ends_with(friendly_prompt); }, "friendly prompt");
    deadline_ = context_.start();
    const std::vector<std::string> keys = keys_of(context_.member.steps);
    for (const std::string& key : keys) {
      if (is_over()) {
        run_.verdict = unfinished_verdict(context_.member.test, board_);
        run_.verdict->outcome.message += ", before every command was sent";
        return;
      }
      const bool unanswered = key.ends_with('\r') && ends_at_raw_prompt(input_);
      typed_at_ = input_.size();
      board_.send_paced(key);
      if (!unanswered && &key != &keys.back()) await_prompt();
      if (has_raised()) return;
    }
    await_end();
    if (has_raised()) return;
    if (board_.is_flooded()) run_.verdict = unfinished_verdict(context_.member.test, board_);
  }

 private:
  bool is_over() const { return run_time() >= deadline_ || board_.is_flooded(); }
  bool is_at_prompt() const { return ends_at_prompt(std::string_view(input_).substr(typed_at_)); }

  // A command may restart the board, and take its port away for a while.
  bool receive(double seconds) try {
    return board_.receive(std::min(deadline_, run_time() + seconds));
  } catch (const LineLost&) {
    const double patience = board_keys.patience.of(context_.member.test);
    if (board_.is_emulated() || !board_.reconnect(std::min(deadline_, run_time() + patience)))
      throw;
    return true;
  }

  void await_prompt() {
    const double end = run_time() + longest_command_wait;
    while (!is_at_prompt() &&
           receive(input_.size() == typed_at_ ? longest_silent_wait : end - run_time())) {
    }
  }

  bool has_raised() {
    const std::vector<std::string> tracebacks = uncaught_tracebacks(input_);
    const auto unexpected = std::ranges::find_if(
        tracebacks, [&](const std::string& each) { return !context_.expected.foresees(each); });
    if (unexpected != tracebacks.end()) run_.traceback = *unexpected;
    return !run_.traceback.empty();
  }

  // The timeout is this protocol's normal end, but nothing need be waited for once the verdict is
  // plain.
  void await_end() {
    const double quiet = board_keys.quiet_time.of(context_.member.test);
    while (!is_over()) {
      const double look_at = run_time() + std::max(quiet, longest_silent_wait);
      while (run_time() < look_at && receive(quiet)) {
      }
      if (has_raised()) return;
      const bool settled = run_time() < look_at && is_at_prompt();
      if (context_.expected.is_absent() ? settled : is_matched(settled)) return;
      if (run_time() < look_at) receive(HUGE_VAL);
    }
  }

  // A line that is still coming must not pass for a shorter one.
  bool is_matched(bool settled) {
    if (settled) return context_.expected.matches(input_);
    if (!context_.expected.is_open_ended()) return false;
    const std::size_t whole_lines = input_.rfind('\n') + 1;
    if (whole_lines <= typed_at_ || !context_.expected.matches(input_.substr(0, whole_lines)))
      return false;
    input_.resize(whole_lines);
    return true;
  }

  const MemberContext& context_;
  MemberOutput& run_;
  Board& board_;
  std::string& input_;
  double deadline_ = 0;
  std::size_t typed_at_ = 0;  // the size of the input when the last key was sent
};

}  // namespace

void run_in_friendly_repl(const MemberContext& context, MemberOutput& run) {
  FriendlySession(context, run).play();
  run.output = context.board->input;
}

}  // namespace assay::board
