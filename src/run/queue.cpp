#include "run/queue.hpp"

#include <algorithm>

namespace assay {

Queue::Resource& Queue::resource(const std::string& name) {
  return resources_.try_emplace(name, sites_).first->second;
}

void Queue::set_capacities(std::size_t site, const Counts& counts) {
  for (auto& [name, stocks] : resources_) stocks[site].capacity = 0;
  for (const auto& [name, count] : counts) resource(name)[site].capacity = count;
}

Queue::Lane& Queue::lane_for(const Needs& needs) {
  const auto key = std::tie(needs.resources, needs.locks, needs.alone, needs.group, needs.family);
  if (const auto known = lanes_.find(key); known != lanes_.end()) return known->second;
  Lane& lane = lanes_[key];
  lane.alone = needs.alone;
  for (const std::string& lock : needs.locks) lane.locks.push_back(&held_locks_[lock]);
  for (const auto& [name, count] : needs.resources) lane.claims[&resource(name)] = count;
  if (needs.group.empty()) return lane;
  lane.group = &groups_[needs.group];
  for (const auto& [stocks, count] : lane.claims)
    lane.group->most[stocks] = std::max(lane.group->most[stocks], count);
  return lane;
}

void Queue::add(const Needs& needs) {
  QueuedTest queued{.lane = &lane_for(needs), .awaited = needs.steps.size()};
  for (const Step& step : needs.steps) {
    Sequence& sequence = sequences_[step.sequence];
    Stage& stage = sequence[step.stage];
    stage.tests.push_back(tests_.size());
    ++stage.unfinished;
    queued.sequences.push_back(&sequence);
  }
  tests_.push_back(std::move(queued));
}

void Queue::order(std::size_t first, std::size_t then) {
  tests_[first].followers.push_back(then);
  ++tests_[then].awaited;
}

void Queue::start() {
  for (std::size_t test = 0; test < tests_.size(); ++test) {
    if (tests_[test].awaited == 0) make_ready(test);
  }
  for (const auto& [name, sequence] : sequences_) open_first_stage(sequence);
}

void Queue::open_first_stage(const Sequence& sequence) {
  if (sequence.empty()) return;
  for (const std::size_t test : sequence.begin()->second.tests) {
    if (--tests_[test].awaited == 0) make_ready(test);
  }
}

void Queue::make_ready(std::size_t test) {
  Lane* lane = tests_[test].lane;
  lane->ready.insert(lane->ready.end(), test);
  waiting_lanes_.insert(lane);
}

std::optional<std::size_t> Queue::best_site(const Lane& lane) const {
  std::optional<std::size_t> best;
  std::size_t most_room = 0;
  for (std::size_t site = 0; site < sites_; ++site) {
    std::size_t room = SIZE_MAX;  // for how many such tests
    const auto least = [&](const auto& claim) {
      const std::size_t capacity = (*claim.first)[site].capacity;
      return claim.first == cpus_ ? std::clamp<std::size_t>(capacity, 1, claim.second)
                                  : claim.second;
    };
    for (const auto& claim : lane.claims) {
      const Stock& stock = (*claim.first)[site];
      room = std::min(room, (stock.capacity - std::min(stock.used, stock.capacity)) / least(claim));
    }
    const auto has = [&](const auto& claim) {
      return (*claim.first)[site].capacity >= least(claim);
    };
    const Group* group = lane.group;
    if (room > most_room &&
        (group == nullptr ||
         (group->site ? group->site == site : std::ranges::all_of(group->most, has)))) {
      best = site;
      most_room = room;
    }
  }
  return best;
}

Queue::Choice Queue::best_choice() const {
  Choice best;
  if (one_is_alone_) return best;
  for (Lane* lane : waiting_lanes_) {
    if (lane->alone && taken_ != 0) continue;
    if (best.lane != nullptr && *best.lane->ready.begin() < *lane->ready.begin()) continue;
    if (std::ranges::any_of(lane->locks, [](const bool* held) { return *held; })) continue;
    if (const auto site = best_site(*lane)) best = {lane, *site};
  }
  return best;
}

std::optional<Placement> Queue::take() {
  const auto [lane, site] = best_choice();
  if (lane == nullptr) return std::nullopt;
  for (const auto& [stocks, count] : lane->claims) (*stocks)[site].used += count;
  for (bool* held : lane->locks) *held = true;
  if (lane->group != nullptr) lane->group->site = site;
  ++taken_;
  one_is_alone_ = lane->alone;
  const std::size_t test = *lane->ready.begin();
  lane->ready.erase(lane->ready.begin());
  if (lane->ready.empty()) waiting_lanes_.erase(lane);
  return Placement{test, site};
}

std::vector<std::size_t> Queue::take_company(std::size_t test,
                                             const std::function<bool(std::size_t)>& admits) {
  Lane* lane = tests_[test].lane;
  std::vector<std::size_t> company;
  for (; !lane->ready.empty() && admits(*lane->ready.begin());
       lane->ready.erase(lane->ready.begin()))
    company.push_back(*lane->ready.begin());
  if (lane->ready.empty()) waiting_lanes_.erase(lane);
  return company;
}

void Queue::release(Placement placement) {
  const Lane& lane = *tests_[placement.test].lane;
  for (const auto& [stocks, count] : lane.claims) (*stocks)[placement.site].used -= count;
  for (bool* held : lane.locks) *held = false;
  --taken_;
  one_is_alone_ = false;
}

void Queue::finish(Placement placement) {
  release(placement);
  finish_company(placement.test);
}

void Queue::finish_company(std::size_t test) {
  for (const std::size_t follower : tests_[test].followers) {
    if (--tests_[follower].awaited == 0) make_ready(follower);
  }
  for (Sequence* sequence : tests_[test].sequences) {
    if (--sequence->begin()->second.unfinished != 0) continue;
    sequence->erase(sequence->begin());
    open_first_stage(*sequence);
  }
}

void Queue::put_back(Placement placement) {
  release(placement);
  make_ready(placement.test);
}

}  // namespace assay
