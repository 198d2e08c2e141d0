#include "run/queue.hpp"

#include <algorithm>

namespace assay {

void Queue::set_capacity(const std::string& resource, std::size_t count) {
  resources_[resource].capacity = count;
}

void Queue::add(const Needs& needs) {
  const auto [lane, fresh] = lanes_.try_emplace(needs.resources);
  if (fresh) {
    for (const auto& [name, count] : needs.resources) {
      lane->second.claims.emplace_back(&resources_[name], count);
    }
  }
  Entry entry{.lane = &lane->second, .closed_stages = needs.steps.size()};
  for (const Step& step : needs.steps) {
    Sequence& sequence = sequences_[step.sequence];
    Stage& stage = sequence[step.stage];
    stage.tests.push_back(entries_.size());
    ++stage.unfinished;
    entry.sequences.push_back(&sequence);
  }
  entries_.push_back(std::move(entry));
}

void Queue::start() {
  for (std::size_t test = 0; test < entries_.size(); ++test) {
    if (entries_[test].closed_stages == 0) make_ready(test);
  }
  for (const auto& [name, sequence] : sequences_) open_first_stage(sequence);
}

void Queue::open_first_stage(const Sequence& sequence) {
  if (sequence.empty()) return;
  for (const std::size_t test : sequence.begin()->second.tests) {
    if (--entries_[test].closed_stages == 0) make_ready(test);
  }
}

void Queue::make_ready(std::size_t test) {
  Lane* lane = entries_[test].lane;
  lane->ready.insert(lane->ready.end(), test);
  waiting_lanes_.insert(lane);
}

Queue::Lane* Queue::best_lane() const {
  const auto is_free = [](const auto& claim) {
    return claim.first->used + claim.second <= claim.first->capacity;
  };
  Lane* best = nullptr;
  for (Lane* lane : waiting_lanes_) {
    if (best != nullptr && *best->ready.begin() < *lane->ready.begin()) continue;
    if (std::ranges::all_of(lane->claims, is_free)) best = lane;
  }
  return best;
}

std::optional<std::size_t> Queue::take() {
  Lane* lane = best_lane();
  if (lane == nullptr) return std::nullopt;
  for (const auto& [resource, count] : lane->claims) resource->used += count;
  const std::size_t test = *lane->ready.begin();
  lane->ready.erase(lane->ready.begin());
  if (lane->ready.empty()) waiting_lanes_.erase(lane);
  return test;
}

void Queue::release(std::size_t test) {
  for (const auto& [resource, count] : entries_[test].lane->claims) resource->used -= count;
}

void Queue::finish(std::size_t test) {
  release(test);
  for (Sequence* sequence : entries_[test].sequences) {
    if (--sequence->begin()->second.unfinished != 0) continue;
    sequence->erase(sequence->begin());
    open_first_stage(*sequence);
  }
}

void Queue::put_back(std::size_t test) {
  release(test);
  make_ready(test);
}

}  // namespace assay
