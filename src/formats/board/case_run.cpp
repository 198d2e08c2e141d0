#include "formats/board/case_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <latch>

#include "boards/keys.hpp"
#include "boards/loan.hpp"
#include "formats/board/member_run.hpp"
#include "sys/clock.hpp"
#include "sys/parallel.hpp"
#include "sys/path.hpp"

namespace assay::board {
namespace {

std::string flat_name(std::string_view name) { return replace_all(name, "/", "__"); }

class CaseRun {
 public:
  CaseRun(const Test& test, const Attempt& attempt)
      : test_(test), attempt_(attempt), case_(load_case(test)) {
    for (std::size_t i = 0; i < case_.members.size(); ++i) {
      if (!case_.members[i].is_skipped()) players_.emplace_back(case_, i, attempt);
    }
  }

  Verdict run() {
    const std::size_t count = case_.boards();
    std::optional<Verdict> verdict = count == 0 ? std::nullopt : loan_.take(count, test_, attempt_);
    if (!verdict) {
      play();
      verdict = case_.is_job ? job_verdict() : std::move(players_.front().result.verdict);
    }
    verdict->notes.insert(verdict->notes.end(), loan_.notes().begin(), loan_.notes().end());
    return std::move(*verdict);
  }

 private:
  struct Player {
    Player(const Case& whole, std::size_t its_number, Attempt shared)
        : number(its_number),
          member(whole.members[number]),
          attempt(own_attempt(std::move(shared), whole.is_job)),
          expected(member, attempt) {}

    Attempt own_attempt(Attempt shared, bool in_job) const {
      if (!in_job) return shared;
      for (std::string* path : {&shared.stem, &shared.tmp}) *path += fmt::format("/{}", number + 1);
      return shared;
    }

    std::size_t number;
    const Member& member;
    Attempt attempt;
    Expected expected;
    Board* board = nullptr;
    MemberResult result;
  };

  std::string results_stem(const Player& player) const {
    const std::string& folder = board_keys.results_dir.of(player.member.test);
    if (folder.empty()) return {};
    const std::string stem = join(folder, flat_name(label(test_)));
    return case_.is_job
               ? fmt::format("{}/{}-{}", stem, player.number + 1, flat_name(player.member.name))
               : stem;
  }

  void play() {
    std::size_t next_board = 0;
    for (Player& player : players_) {
      if (player.member.protocol->needs_board) player.board = loan_.boards()[next_board++];
    }
    std::latch ready(std::ssize(players_));
    in_parallel(players_.size(), [&](std::size_t i) {
      Player& player = players_[i];
      // One that fails before it is ready must not keep the others waiting.
      std::unique_ptr<std::latch, void (*)(std::latch*)> awaited(
          &ready, [](std::latch* latch) { latch->count_down(); });
      const auto start = [&] {
        awaited.reset();
        ready.wait();
        const double timeout = core_keys.timeout.of(player.member.test);
        return timeout > 0 ? run_time() + timeout : HUGE_VAL;
      };
      player.result =
          run_member({player.member, player.expected, player.attempt, player.board, start},
                     results_stem(player));
    });
    for (Player& player : players_) {
      for (Recording& recording : player.result.verdict.recordings)
        recording.name = std::to_string(player.number);
      if (!player.result.board_problem.empty())
        loan_.set_aside(player.board, player.result.board_problem);
    }
  }

  Verdict job_verdict() {
    Verdict whole = verdict_of(Status::skip);
    auto player = players_.begin();
    for (const Member& member : case_.members) {
      Verdict verdict = member.is_skipped()
                            ? verdict_of(Status::skip, core_keys.skip.of(member.test))
                            : std::move(player++->result.verdict);
      Outcome& outcome = verdict.outcome;
      if (outcome.status == Status::fail && core_keys.ignore.of(member.test)) {
        outcome.status = Status::ignored;
        verdict.recordings.clear();
        verdict.notes.push_back("its failure is ignored: " + outcome.message);
      }
      whole.outcome.parts.push_back(
          {member.name, outcome.status, outcome.cause, outcome.message, outcome.seconds});
      if (!outcome.message.empty()) outcome.message.insert(0, member.name + ": ");
      for (std::string& note : verdict.notes) note.insert(0, member.name + ": ");
      if (!verdict.differences.empty()) whole.differences.emplace_back(Heading{member.name});
      add_verdict(whole, std::move(verdict));
    }
    return whole;
  }

  const Test& test_;
  const Attempt& attempt_;
  Case case_;
  std::deque<Player> players_;
  Loan loan_;
};

}  // namespace

Verdict run_case(const Test& test, const Attempt& attempt) try {
  return CaseRun(test, attempt).run();
} catch (const Stopped&) {
  return verdict_of(Status::not_run, "stopped while it waited for a board");
}

}  // namespace assay::board
