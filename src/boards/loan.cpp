#include "boards/loan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "boards/interpreter_line.hpp"
#include "formats/launch.hpp"
#include "sys/file.hpp"
#include "sys/parallel.hpp"
#include "sys/spool.hpp"

namespace assay::board {

// A script may wipe its board's files, so each starts in an empty folder. With a HOME, the Unix
// port would read and rewrite the user's history of typed lines.
void Loan::start_interpreters(std::size_t count, const Test& test, const Attempt& attempt) {
  for (std::size_t number = 1; number <= count; ++number) {
    Command command = side_command({}, test, attempt);
    command.argv = {interpreter_of(test)};
    make_folders(command.cwd = fmt::format("{}/board{}", attempt.tmp, number));
    if (const auto home = env_value(command, "HOME"); home && !env_value(command, "MICROPYPATH"))
      command.env["MICROPYPATH"] =
          fmt::format(".frozen:{}/.micropython/lib:/usr/lib/micropython", *home);
    command.env["HOME"] = std::nullopt;
    command.env["PWD"] = command.cwd;
    command.env["ASSAY_BOARD"] = std::to_string(number);
    boards_.push_back(
        &own_.emplace_back(count == 1 ? "interpreter" : fmt::format("interpreter {}", number),
                           std::make_unique<InterpreterLine>(std::move(command))));
  }
}

std::optional<Verdict> Loan::revive_all(const Test& test, const Attempt& attempt) {
  std::vector<std::string> problems(boards_.size());
  in_parallel(boards_.size(), [&](std::size_t i) {
    boards_[i]->assign(*test.settings, attempt.stop);
    try {
      boards_[i]->revive();
    } catch (const Error& error) {
      problems[i] = error.what();
    }
  });
  std::optional<Verdict> verdict;
  for (std::size_t i = 0; i < boards_.size(); ++i) {
    if (problems[i].empty()) continue;
    verdict = failure(Cause::device, fmt::format("{}: {}", boards_[i]->name(), problems[i]));
    verdict->differences.emplace_back(save_transcript(*boards_[i], attempt));
    set_aside(boards_[i], problems[i]);
  }
  return verdict;
}

std::optional<Verdict> Loan::take(std::size_t count, const Test& test, const Attempt& attempt) {
  if (uses_interpreter(*test.settings)) {
    start_interpreters(count, test, attempt);
    return revive_all(test, attempt);
  }
  if (attempt.pool == nullptr) throw Error("the test case has changed since the run began");
  rack_ = static_cast<Rack*>(attempt.pool);
  if (count > rack_->size()) {
    return failure(Cause::device,
                   fmt::format("the job needs {}, and there {} only {}", count_of(count, "board"),
                               rack_->size() == 1 ? "is" : "are", rack_->size()));
  }
  std::optional<Verdict> verdict =
      verdict_of(Status::not_run, count == 1 ? "no board is left" : "too few boards are left");
  while (!(boards_ = rack_->take(count, test, attempt)).empty()) {
    verdict = revive_all(test, attempt);
    if (!verdict) return std::nullopt;
    give_back();
  }
  verdict->stranded = true;
  return verdict;
}

void Loan::set_aside(Board* board, const std::string& problem) {
  if (rack_ == nullptr) return;
  notes_.push_back(fmt::format("{} is set aside: {}", board->name(), problem));
  *std::ranges::find(boards_, board) = nullptr;
  rack_->set_aside(board);
}

void Loan::give_back() {
  for (Board* board : std::exchange(boards_, {})) {
    if (board != nullptr && rack_ != nullptr) rack_->give_back(board);
  }
}

// A test that ended at the raw prompt has shown that its board lives.
std::string check_board(Board& board, Verdict& verdict) {
  std::string lasting_problem;
  std::string problem = "it died, and was started again";
  try {
    if (board.at_raw_prompt || board.revive()) return {};
    verdict.notes.push_back(fmt::format("{}: {}", board.name(), problem));
  } catch (const Error& error) {
    lasting_problem = problem = error.what();
  }
  verdict.unacceptable = "its board died";
  verdict.broke_down = true;
  if (verdict.outcome.status != Status::fail)
    verdict.outcome = failure(Cause::device, fmt::format("{}: {}", board.name(), problem)).outcome;
  return lasting_problem;
}

Excerpt save_output(std::string output, const Attempt& attempt) {
  const Content text(std::move(output));
  text.save_as(attempt.stem + ".out");
  return excerpt_of("output", text, attempt.stem + ".out");
}

Excerpt save_transcript(const Board& board, const Attempt& attempt) {
  const Content text(board.transcript().text());
  text.save_as(attempt.stem + ".serial");
  return excerpt_of("serial traffic of " + board.name(), text, attempt.stem + ".serial",
                    Excerpt::Kind::transcript);
}

}  // namespace assay::board
