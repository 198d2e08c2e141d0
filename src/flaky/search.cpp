#include "flaky/search.hpp"

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

using Company = Trial::Company;
using Kind = FlakyFinding::Kind;
using Places = std::vector<std::size_t>;

constexpr double chance_to_blame = 0.02;
// What an earlier test leaves behind is there every time, and such trials are long.
constexpr std::size_t most_tries_after = 3;

double ways_to_choose(std::size_t all, std::size_t some) {
  if (some > all) return 0;
  double ways = 1;
  for (std::size_t i = 0; i < some; ++i)
    ways *= static_cast<double>(all - i) / static_cast<double>(i + 1);
  return ways;
}

class CauseSearch {
 public:
  CauseSearch(const Suspects& suspects, std::size_t tries, const TrialRunner& run,
              const std::function<void(const TrialCount&)>& report)
      : suspects_(suspects), tries_(tries), run_(run), report_(report) {}

  FlakyFinding find() && {
    const TrialCount first = count_alone();
    if (first.failed == first.tries) return look_for_writers();
    // A single failure may be due to what the last run left.
    if (first.failed > 1) return conclude(Kind::itself);
    const Places& beside = suspects_.beside;
    std::vector<Trial> starts{{Company::before, suspects_.before}};
    const std::size_t most = suspects_.has_starts ? beside.size() : most_beside;
    for (std::size_t from = 0; from < beside.size(); from += most)
      starts.push_back({Company::beside, part_of(beside, from, from + most), suspects_.has_starts});
    for (const Trial& start : starts) {
      if (start.others.empty() || !fails_with(start)) continue;
      while (!is_spoilt_ && narrow()) {
      }
      if (is_spoilt_) return conclude(Kind::lasting);
      if (is_confirmed()) return conclude(Kind::others);
      if (finding_.alone.failed > 1) break;
    }
    if (finding_.alone.failed != 0) return conclude(Kind::itself);
    return conclude(finding_.together.tries != 0 ? Kind::unconfirmed : Kind::nothing);
  }

 private:
  static Places part_of(const Places& all, std::size_t from, std::size_t to) {
    return {all.begin() + static_cast<std::ptrdiff_t>(from),
            all.begin() + static_cast<std::ptrdiff_t>(std::min(to, all.size()))};
  }

  FlakyFinding conclude(Kind kind) {
    finding_.kind = kind;
    return std::move(finding_);
  }

  // A race shows its file only in some trials.
  void try_once(TrialCount& count) {
    TrialResult result = run_(count.trial);
    for (SharedFile& file : result.shared) {
      const auto is_it = [&](const SharedFile& known) {
        return known.other == file.other && known.path == file.path;
      };
      if (std::ranges::none_of(finding_.shared, is_it)) finding_.shared.push_back(std::move(file));
    }
    ++count.tries;
    count.failed += result.failed ? 1 : 0;
    count.has_overlapped = count.has_overlapped || result.has_overlapped;
  }

  TrialCount count(const Trial& trial) {
    TrialCount count{trial};
    while (count.tries < tries_) try_once(count);
    report_(count);
    return count;
  }

  TrialCount count_alone() {
    TrialCount more = count({});
    finding_.alone.failed += more.failed;
    finding_.alone.tries += more.tries;
    return more;
  }

  FlakyFinding look_for_writers() {
    if (TrialCount all{{Company::before, suspects_.before}}; !suspects_.before.empty())
      try_once(all);
    return conclude(Kind::always);
  }

  // It stops at the first failure, and then sees whether the test still passes alone.
  bool fails_with(const Trial& trial) {
    const std::size_t most =
        trial.company == Company::before ? std::min(tries_, most_tries_after) : tries_;
    TrialCount seen{trial};
    while (seen.failed == 0 && seen.tries < most) {
      if (seen.tries != 0 && trial.company == Company::beside && suspects_.has_starts)
        seen.trial.is_staggered = !seen.trial.is_staggered;
      try_once(seen);
    }
    report_(seen);
    if (seen.failed == 0) return false;
    finding_.together = std::move(seen);
    TrialCount control;
    try_once(control);
    if (control.failed != 0) {
      const TrialCount again = count({});
      is_spoilt_ = again.failed == again.tries;
      if (!is_spoilt_)
        finding_.alone = {
            {}, finding_.alone.failed + again.failed + 1, finding_.alone.tries + again.tries + 1};
    }
    return true;
  }

  // Those that share a file with it are the likeliest. False if no smaller set will do.
  bool narrow() {
    const Trial whole = finding_.together.trial;
    const Places& all = whole.others;
    Places sharers;
    std::ranges::copy_if(all, std::back_inserter(sharers), [&](std::size_t other) {
      return std::ranges::count(finding_.shared, other, &SharedFile::other) != 0;
    });
    const auto suffices = [&](const Places& part) {
      return !part.empty() && part.size() < all.size() &&
             tried_parts_.insert({whole.company, part}).second &&
             fails_with({whole.company, part, whole.is_staggered});
    };
    const std::size_t half = all.size() / 2;
    return suffices(sharers) || suffices(part_of(all, 0, half)) ||
           suffices(part_of(all, half, all.size()));
  }

  // The trials that found the set are not counted, since it was chosen for their failures.
  bool is_confirmed() {
    finding_.together = count(finding_.together.trial);
    count_alone();
    return chance_of(finding_.together, finding_.alone) <= chance_to_blame;
  }

  const Suspects& suspects_;
  const std::size_t tries_;
  const TrialRunner& run_;
  const std::function<void(const TrialCount&)>& report_;
  FlakyFinding finding_;
  std::set<std::pair<Company, Places>> tried_parts_;
  bool is_spoilt_ = false;
};

}  // namespace

FlakyFinding find_cause(const Suspects& suspects, std::size_t tries, const TrialRunner& run,
                        const std::function<void(const TrialCount&)>& report) {
  return CauseSearch(suspects, tries, run, report).find();
}

double chance_of(const TrialCount& together, const TrialCount& alone) {
  const std::size_t failures = together.failed + alone.failed;
  double ways = 0;
  for (std::size_t some = together.failed; some <= failures; ++some)
    ways += ways_to_choose(together.tries, some) * ways_to_choose(alone.tries, failures - some);
  return ways / ways_to_choose(together.tries + alone.tries, failures);
}

}  // namespace assay
