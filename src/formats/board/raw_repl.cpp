// The protocol micropython-repl-raw: one script, with raw-paste where the firmware has it.
#include "formats/board/protocol.hpp"
#include "sys/clock.hpp"

namespace assay::board {
namespace {

constexpr char end_mark = '\x04';
constexpr char window_mark = '\x01';
// Silence after which a prompt is taken to be one, and not a script's output.
constexpr double settle_seconds = 0.5;

// Asks for raw-paste. The size of its window, or 0 if the firmware has none.
std::size_t ask_for_window(Board& board) {
  if (!board.may_have_raw_paste) return 0;
  const std::string& input = board.input;
  board.send(
      "\x05"
      "A\x01");
  const auto granted = [&] { return input.starts_with("R\x01") && input.size() >= 4; };
  const auto refused = [&] {
    return input.starts_with(std::string_view("R\0", 2)) || input.ends_with(raw_banner);
  };
  board.expect([&] { return granted() || refused(); }, "answer to the request for raw-paste");
  board.may_have_raw_paste = granted();
  if (!granted()) {
    board.input.clear();
    return 0;
  }
  const std::size_t window =
      static_cast<unsigned char>(input[2]) + 256U * static_cast<unsigned char>(input[3]);
  if (window == 0) throw BoardFault("it offered a raw-paste window of 0 bytes");
  board.input.erase(0, 4);
  return window;
}

// Sends all but the final Ctrl-D. The board may end it early, at a syntax error say.
void paste(Board& board, std::string_view script, std::size_t window) {
  std::string& input = board.input;
  for (std::size_t room = window; !script.empty();) {
    if (room == 0) board.expect([&] { return !input.empty(); }, "room for more of the script");
    for (; input.starts_with(window_mark); input.erase(0, 1)) room += window;
    if (input.starts_with(end_mark)) return;
    if (!input.empty()) throw BoardFault("it broke off raw-paste: did it reset?");
    const std::string_view piece = script.substr(0, room);
    board.send(piece);
    room -= piece.size();
    script.remove_prefix(piece.size());
  }
}

// Returns the deadline.
double start_script(const MemberContext& context, const std::string& script) {
  Board& board = *context.board;
  std::string& input = board.input;
  const std::size_t window = ask_for_window(board);
  if (window != 0) {
    paste(board, script, window);
  } else {
    board.send_paced(script);
  }
  const double deadline = context.start();
  board.send({&end_mark, 1});
  const std::string_view taken = window != 0 ? "\x04" : "OK";
  board.expect([&] { return contains(input, taken); }, "sign that it took the script");
  input.erase(0, input.find(taken) + taken.size());
  return deadline;
}

// Takes "OUTPUT \x04 TRACEBACK \x04", in which either part may hold that byte too.
void split_result(std::string_view result, MemberOutput& run) {
  result.remove_suffix(1);
  std::size_t middle = result.rfind(end_mark);
  if (const std::size_t header = result.rfind("\x04Traceback (");
      middle + 1 != result.size() && header != std::string_view::npos) {
    middle = header;
  }
  run.output = result.substr(0, middle);
  const std::string_view traceback = trim(result.substr(middle + 1));
  // Old firmware prints this one too, although it is a script's normal way out.
  const std::string_view last = traceback.substr(traceback.rfind('\n') + 1);
  if (traceback.empty() || last == "SystemExit" || last == "SystemExit:" || last == "SystemExit: 0")
    return;
  run.traceback = traceback;
  run.output += result.substr(middle + 1);
}

// A script may print what looks like its end. Only the REPL itself answers Ctrl-A, so the answer
// tells the true end. After SystemExit, newer firmware reboots and then gives the same banner.
bool await_result(Board& board, double deadline, MemberOutput& run) {
  const std::string& input = board.input;
  const auto has_both_marks = [&] { return input.find(end_mark) != input.rfind(end_mark); };
  while (!input.ends_with(raw_banner) || !has_both_marks()) {
    const bool may_be_over = input.ends_with("\x04>");
    const bool restarted = input.ends_with("more information.\r\n>>> ");
    if (may_be_over) board.send("\x01");
    if (board.receive(may_be_over || restarted ? std::min(deadline, run_time() + settle_seconds)
                                               : deadline))
      continue;
    if (restarted) throw BoardFault("it reset in the middle of the test");
    if (run_time() >= deadline || board.is_flooded()) return false;
  }
  split_result(std::string_view(input).substr(0, input.rfind(end_mark) + 1), run);
  board.at_raw_prompt = true;
  return true;
}

}  // namespace

void run_in_raw_repl(const MemberContext& context, MemberOutput& run) {
  Board& board = *context.board;
  const double deadline = start_script(context, script_of(context.member));
  if (await_result(board, deadline, run)) return;
  run.output = board.input;
  run.verdict = unfinished_verdict(context);
}

}  // namespace assay::board
