#include "run/batcher.hpp"

#include <algorithm>

#include "settings/core_keys.hpp"

namespace assay {
namespace {

// Seconds, until something has been measured.
constexpr double guessed_case = 0.05;
constexpr double guessed_start_up = 0.002;
// Frameworks round a short time down to nothing.
constexpr double shortest_case = 20e-6;
// Results come when a batch ends, and a crash may make its cases run again.
constexpr double longest_batch = 2;
// In start-ups: a shorter batch is not worth a process, and one this long always is.
constexpr double fewest_start_ups = 2;
constexpr double ample_start_ups = 20;

}  // namespace

Batcher::Batcher(std::span<const Test> tests, std::span<const Past> pasts,
                 std::span<const std::size_t> round)
    : tests_(tests), pasts_(pasts) {
  for (const std::size_t index : round) {
    ++families_[family_of(index)].size;
    count(index, 1);
  }
  for (auto& [number, family] : families_) family.whole = family.waiting;
}

double Batcher::Family::usual_seconds() const {
  return std::max((measured_seconds + guessed_case) / (measured_count + 1), shortest_case);
}

std::size_t Batcher::family_of(std::size_t index) const {
  return tests_[index].as_case ? tests_[index].as_case->family : 0;
}

// One that has never passed has no time on record.
Batcher::Work Batcher::work_of(std::size_t index) const {
  const bool is_known =
      !pasts_.empty() && (pasts_[index].status == Status::pass || pasts_[index].seconds != 0);
  return is_known ? Work{std::max(pasts_[index].seconds, shortest_case), 0} : Work{0, 1};
}

void Batcher::count(std::size_t index, double sign) {
  Work& waiting = families_.at(family_of(index)).waiting;
  const Work own = work_of(index);
  waiting.known += sign * own.known;
  waiting.unknown += sign * own.unknown;
}

std::function<bool(std::size_t)> Batcher::filler_for(std::size_t first, std::size_t slots) {
  const Family& family = families_.at(family_of(first));
  const double start_up = family.start_up.value_or(guessed_start_up);
  const double own = family.seconds_for(work_of(first));
  double waiting = own;
  for (const auto& [number, each] : families_) waiting += each.seconds_for(each.waiting);
  double room = std::max(longest_batch, ample_start_ups * start_up);
  if (slots > 1)
    room =
        std::clamp(waiting / (2.0 * static_cast<double>(slots)), fewest_start_ups * start_up, room);
  if (core_keys.serial.of(tests_[first])) room = HUGE_VAL;
  const auto most =
      std::min<std::size_t>({core_keys.batch.of(tests_[first]), most_in_batch, family.most});
  return [this, &family, left = room - own, places = most - 1](std::size_t index) mutable {
    left -= family.seconds_for(work_of(index));
    if (left < 0 || places-- == 0) return false;
    note_taken(index);
    return true;
  };
}

bool Batcher::is_whole_within(std::size_t index, double seconds) const {
  const Family& family = families_.at(family_of(index));
  const double unknown = family.measured_count != 0 ? family.whole.unknown : 0;
  return family.size == tests_[index].as_case->siblings &&
         family.seconds_for({family.whole.known, unknown}) <= seconds;
}

void Batcher::learn(std::size_t index, const BatchVerdicts& verdicts, double seconds) {
  Family& family = families_.at(family_of(index));
  std::size_t judged = 0;
  bool is_plain = true;  // it took one process
  for (const std::optional<Verdict>& verdict : verdicts) {
    if (!verdict) continue;
    ++judged;
    is_plain = is_plain && verdict->outcome.status == Status::pass;
    family.measured_count += 1;
    family.measured_seconds += verdict->outcome.seconds;
    seconds -= std::max(verdict->outcome.seconds, shortest_case);
  }
  if (is_plain && judged == verdicts.size())
    family.start_up =
        std::min(family.start_up.value_or(HUGE_VAL), std::max(seconds, guessed_start_up));
  // Where cases crash one after another, a long selection would be written again and again.
  constexpr std::size_t always_fine = 100;
  family.most =
      judged == verdicts.size() ? std::max(family.most, 2 * judged) : always_fine + (2 * judged);
}

}  // namespace assay
