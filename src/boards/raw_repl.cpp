#include "boards/raw_repl.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/ending.hpp"
#include "settings/core_keys.hpp"
#include "sys/clock.hpp"
#include "sys/file.hpp"
#include "sys/path.hpp"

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

// Takes "OUTPUT \x04 TRACEBACK \x04", in which either part may hold that byte too.
RawResult split_result(std::string_view result) {
  result.remove_suffix(1);
  std::size_t middle = result.rfind(end_mark);
  if (const std::size_t header = result.rfind("\x04Traceback (");
      middle + 1 != result.size() && header != std::string_view::npos) {
    middle = header;
  }
  RawResult run{std::string(result.substr(0, middle))};
  const std::string_view traceback = trim(result.substr(middle + 1));
  // Old firmware prints this one too, although it is a script's normal way out.
  const std::string_view last = traceback.substr(traceback.rfind('\n') + 1);
  if (traceback.empty() || last == "SystemExit" || last == "SystemExit:" || last == "SystemExit: 0")
    return run;
  run.traceback = traceback;
  run.output += result.substr(middle + 1);
  return run;
}

}  // namespace

std::string script_for_board(const std::string& path) {
  std::string text = replace_all(without_bom(read_file(path)), "\r\n", "\n");
  if (const std::size_t at = text.find_first_of(std::string_view("\0\1\2\3\4", 5));
      at != std::string::npos) {
    throw Error(
        shown_path(path), std::count(text.data(), &text[at], '\n') + 1, "",
        fmt::format(
            R"(the byte \x{0:02x} would act on the REPL; save the file as UTF-8, and write it as an escape)",
            text[at]));
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

void start_script(Board& board, std::string_view script, const std::function<void()>& when_sent) {
  std::string& input = board.input;
  const std::size_t window = ask_for_window(board);
  if (window != 0) {
    paste(board, script, window);
  } else {
    board.send_paced(script);
  }
  if (when_sent) when_sent();
  board.send({&end_mark, 1});
  const std::string_view taken = window != 0 ? "\x04" : "OK";
  board.expect([&] { return contains(input, taken); }, "sign that it took the script");
  input.erase(0, input.find(taken) + taken.size());
}

// A script may print what looks like its end. Only the REPL itself answers Ctrl-A, so the answer
// tells the true end. After SystemExit, newer firmware reboots and then gives the same banner.
std::optional<RawResult> await_result(Board& board, double deadline) {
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
    if (run_time() >= deadline || board.is_flooded()) return std::nullopt;
  }
  board.at_raw_prompt = true;
  return split_result(std::string_view(input).substr(0, input.rfind(end_mark) + 1));
}

Test with_board_output_limit(Test test) {
  const std::uint64_t limit = std::min(core_keys.max_output.of(test), largest_board_output);
  core_keys.max_output.set(own_settings(test), limit);
  return test;
}

Verdict unfinished_verdict(const Test& test, const Board& board) {
  return *abnormal_verdict(with_board_output_limit(test),
                           {board.is_flooded() ? Ending::Kind::flooded : Ending::Kind::timed_out},
                           Cause::mismatch);
}

Verdict uncaught(std::string_view traceback) {
  return failure(Cause::exit_code, "uncaught " + clip(trim(last_line(traceback)), 300));
}

}  // namespace assay::board
